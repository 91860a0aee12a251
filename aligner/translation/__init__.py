"""Translation models and their serving."""
