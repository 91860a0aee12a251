"""Work that outgrows a request."""
