"""PDF. It holds only glyphs at positions, so lines, their order and paragraphs are inferred."""
