"""Small differences that change what a pair says, and that its score hardly shows."""
