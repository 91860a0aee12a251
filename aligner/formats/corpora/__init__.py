"""A module for each format that holds pairs."""
