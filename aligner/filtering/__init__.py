"""Verdicts on sentence pairs."""
