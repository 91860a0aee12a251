"""Finding terms and their translations in aligned pairs."""
