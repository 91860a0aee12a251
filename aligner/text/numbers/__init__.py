"""The numbers in a text, and whether two texts agree on them."""
