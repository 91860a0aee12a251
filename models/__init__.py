"""Data only: the model catalog and fitted weights."""
