"""One document that holds a text and its translation."""
