"""Plain text, whose paragraphs are told from its blank lines and its wrapping."""

from collections.abc import Mapping

from aligner.formats.documents.blocks import Block, Content, ParsedDocument, spliced
from aligner.text.sentences.paragraphs import paragraph_spans


class PlainText(ParsedDocument):
    def __init__(self, text: str) -> None:
        self.text = text
        self._spans = list(paragraph_spans(text))
        self.blocks = [Block((text[start:end],)) for start, end in self._spans]

    def rewritten(self, contents: Mapping[int, Content]) -> bytes:
        return spliced(
            self.text, [(*self._spans[number], Block(new).text) for number, new in contents.items()]
        ).encode()
