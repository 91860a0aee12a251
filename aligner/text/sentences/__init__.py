"""Running text into paragraphs and sentences."""
