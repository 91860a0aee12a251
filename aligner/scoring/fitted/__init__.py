"""Small networks whose weights are fitted to one encoder."""
