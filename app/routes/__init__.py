"""A module for each family of endpoints."""
