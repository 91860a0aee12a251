"""Language codes and scripts, and which language a text is in."""
