"""One model of a document: blocks of text, in a skeleton that only the format's own module understands."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Literal, TypeVar

from aligner.text.repair import repair

Kind = Literal["heading", "paragraph", "item", "cell", "cue", "note"]
_SHIELD, _UNSHIELD = str.maketrans("[-*", "\ufdd5\ufdd6\ufdd7"), str.maketrans("\ufdd5\ufdd6\ufdd7", "[-*")


@dataclass(frozen=True, slots=True)
class Code:
    """Inline markup: where formatting or a link opens or closes, or a thing that stands alone."""

    raw: str  # the format's own form of it, or its key in the skeleton
    depth: int = 0  # 1 opens a pair of codes, and -1 closes one
    text: str = ""  # what a reader sees of it, such as a piece of program code; it is never translated
    link: str | None = None  # the address that it leads to
    is_verbatim: bool = False  # program code, in which nothing is a bullet or a note's marker


Content = tuple[str | Code, ...]
AnyCode = TypeVar("AnyCode", bound=Code)


@dataclass(frozen=True, slots=True)
class Block:
    content: Content
    kind: Kind = "paragraph"
    level: int = 0  # of a heading or a list item, from 1
    label: str = ""  # a number that the format generates, such as 3.1
    cell: tuple[int, int, int] | None = None  # its table, row and column, each from 0
    times: tuple[int, int] | None = None  # a cue's start and end, in milliseconds

    @property
    def text(self) -> str:
        return seen(self.content)

    @property
    def repaired(self) -> str:
        """The label and the text, as one clean line to split into sentences. It may be empty."""
        text = repair("".join(map(_shielded, self.content))).translate(_UNSHIELD)
        return f"{self.label} {text}".lstrip() if text else ""


def _shielded(part: str | Code) -> str:
    """Noncharacters stand in for the marks that repair would remove from program code."""
    if isinstance(part, str):
        return part
    return part.text.translate(_SHIELD) if part.is_verbatim else part.text


@dataclass(slots=True)
class Grid:
    """Gives a table's cells their places, as a reader meets them."""

    table: int
    row: int = -1
    column: int = 0

    def start_row(self) -> None:
        self.row, self.column = self.row + 1, 0

    def next_cell(self, width: int = 1) -> tuple[int, int, int]:
        self.column += width
        return self.table, max(self.row, 0), self.column - width


class ParsedDocument(ABC):
    """Each format has a subclass, which is made from the file's bytes or text."""

    blocks: Sequence[Block]  # in reading order, and as the file has them: repair comes later

    @property
    def translatable(self) -> Sequence[Block]:
        """What a translation replaces. A format may add what is no running text, such as a page's title."""
        return self.blocks

    @abstractmethod
    def rewritten(self, contents: Mapping[int, Content], lang: str | None = None) -> bytes:
        """The file, with new content for the `translatable` blocks of these numbers. Each keeps its codes.

        Where the format declares its language, `lang` takes the old one's place.
        """


def spliced(source: str, changes: Iterable[tuple[int, int, str]]) -> str:
    """The source, with new text from each start to its end. Insertions at one place keep their order."""
    parts, position = [], 0
    for start, end, text in sorted(changes, key=itemgetter(0, 1)):
        parts += [source[position:start], text]
        position = end
    return "".join([*parts, source[position:]])


def seen(parts: Iterable[str | Code]) -> str:
    """The text as a reader sees it."""
    return "".join(part if isinstance(part, str) else part.text for part in parts)


def units_of(content: Content) -> list[str | Code]:
    """Its single characters and its codes."""
    return [unit for part in content for unit in (part if isinstance(part, str) else [part])]


def as_lines(lines: Iterable[Content]) -> Content:
    return tuple(part for line in lines for part in ("\n", *line))[1:]


def joined(parts: Iterable[str | AnyCode]) -> tuple[str | AnyCode, ...]:
    """With neighbouring strings made one and empty ones gone, so that equal contents compare equal."""
    whole: list[str | AnyCode] = []
    for is_text, group in groupby(filter(None, parts), lambda part: isinstance(part, str)):
        neighbours = list(group)
        whole += [seen(neighbours)] if is_text else neighbours
    return tuple(whole)
