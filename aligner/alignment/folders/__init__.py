"""Aligning two folders, file by file."""
