"""`fast`: scores that are estimated from the word table, for the pairs whose verdict they make clear."""
