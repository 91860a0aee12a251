"""What the whole encoder finds in a pair, token by token."""
