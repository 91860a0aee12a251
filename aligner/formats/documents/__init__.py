"""A module for each format that holds running text."""
