"""Languages and sentences."""
