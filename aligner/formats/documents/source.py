"""Documents that are text with marks in it. Writing back replaces passages, and leaves every other byte."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from aligner.formats.documents.blocks import Block, Content, ParsedDocument, spliced


@dataclass(frozen=True, slots=True)
class Passage:
    """A block, and where it stands in the source."""

    block: Block
    start: int
    end: int
    write: Callable[[Content], str]  # gives the source for new content
    is_read: bool = True
    is_translated: bool = True


class SourceDocument(ParsedDocument):
    def __init__(self, text: str, passages: Iterable[Passage]) -> None:
        found = [passage for passage in passages if passage.block.text.strip()]
        self.text = text
        self.blocks = [passage.block for passage in found if passage.is_read]
        self._passages = [passage for passage in found if passage.is_translated]

    @property
    def translatable(self) -> list[Block]:
        return [passage.block for passage in self._passages]

    def rewritten(self, contents: Mapping[int, Content], lang: str | None = None) -> bytes:
        return self.rewritten_text(contents, lang).encode()

    def rewritten_text(self, contents: Mapping[int, Content], lang: str | None = None) -> str:
        changed = ((self._passages[number], content) for number, content in contents.items())
        return spliced(self.text, [(each.start, each.end, each.write(content)) for each, content in changed])
