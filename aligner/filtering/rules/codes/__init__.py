"""What a translation must repeat as it is: placeholders, tags and addresses."""
