"""Sentence and token vectors."""
