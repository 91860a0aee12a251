"""The machine that the work runs on: its settings, hardware, caches, files and processes."""
