"""Translating formatted text and files, so that all that is not text stays as it was."""
