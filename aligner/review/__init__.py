"""Corrections to a finished alignment."""
