"""Plain text, whose paragraphs are told from its blank lines and its wrapping."""

from aligner.formats.documents.blocks import Block, seen
from aligner.formats.documents.source import Passage, SourceDocument
from aligner.text.sentences.paragraphs import paragraph_spans


class PlainText(SourceDocument):
    def __init__(self, text: str) -> None:
        spans = paragraph_spans(text)
        super().__init__(text, (Passage(Block((text[start:end],)), start, end, seen) for start, end in spans))
