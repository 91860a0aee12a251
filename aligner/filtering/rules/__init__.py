"""The rules that can reject a pair, whatever its score."""
