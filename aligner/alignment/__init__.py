"""Document alignment and mining."""
