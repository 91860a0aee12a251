"""The learned method: its features, its networks and their fitting."""
