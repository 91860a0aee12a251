"""Pairs in rows and columns."""
