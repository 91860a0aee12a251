"""From pairs or plain text to batches of tokens."""
