"""DOCX, PPTX and ODT."""
