"""Taking jobs in turn, and seeing each to its end."""
