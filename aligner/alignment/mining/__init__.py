"""Finding pairs in comparable text."""
