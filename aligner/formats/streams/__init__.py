"""Bytes and text from files, pipes and archives, and back."""
