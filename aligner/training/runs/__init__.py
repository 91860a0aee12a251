"""The stages of a run, for each kind of model that can be made."""
