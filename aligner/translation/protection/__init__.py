"""What keeps a model from losing, garbling or inventing parts of a text."""
