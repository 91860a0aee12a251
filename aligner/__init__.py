"""Turns bilingual text into clean sentence pairs."""
