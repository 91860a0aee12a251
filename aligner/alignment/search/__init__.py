"""Finding the links of two documents that run in parallel."""
