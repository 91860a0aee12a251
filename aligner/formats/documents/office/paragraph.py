"""A paragraph of an office document: its runs become text with codes, and new content becomes runs."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from typing import NamedTuple

from lxml import etree

from aligner.formats.documents.blocks import Code, Content, joined
from aligner.formats.streams.xml import Element, local_name

AddText = Callable[[Element, str], None]


class Wrapper(NamedTuple):
    """An element around runs, such as a link or a tracked insertion."""

    element: Element
    link: str | None = None


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    wrappers: tuple[Wrapper, ...] = ()
    run: Element | None = None  # the element that formats it
    look: Hashable = ()  # equal for runs that a reader cannot tell apart, and empty for plain ones
    kept: Element | None = None  # the element itself, where it is not text to translate


class Paragraph:
    """Text in the paragraph's usual look has no codes. Each other look, and each wrapper, is a pair."""

    def __init__(self, element: Element, pieces: list[Piece]) -> None:
        self.element = element
        self._meanings: list[Wrapper | Piece | list[Piece]] = []  # of the codes, by their numbers
        self._usual = _usual(pieces)
        self.content = joined(self._parts(pieces))

    def _parts(self, pieces: list[Piece]) -> Iterator[str | Code]:
        opened: list[tuple[Hashable, Code]] = []
        for group in _grouped(pieces):
            piece = group[0]
            wanted: list[tuple[Hashable, Wrapper | Piece]] = [(each, each) for each in piece.wrappers]
            if piece.kept is None and piece.look != self._usual.look:
                wanted.append((piece.look, piece))
            shared = 0
            while shared < min(len(opened), len(wanted)) and opened[shared][0] == wanted[shared][0]:
                shared += 1
            while len(opened) > shared:
                yield Code(opened.pop()[1].raw, -1)
            for key, meaning in wanted[shared:]:
                link = meaning.link if isinstance(meaning, Wrapper) else None
                opened.append((key, Code(self._numbered(meaning), 1, link=link)))
                yield opened[-1][1]
            text = "".join(each.text for each in group)
            yield text if piece.kept is None else Code(self._numbered(group), text=text)
        yield from (Code(code.raw, -1) for _, code in reversed(opened))

    def _numbered(self, meaning: Wrapper | Piece | list[Piece]) -> str:
        self._meanings.append(meaning)
        return str(len(self._meanings) - 1)

    def rewrite(self, content: Content, add_text: AddText) -> None:
        paragraph = self.element
        closing = paragraph.findall("{*}endParaRPr")
        paragraph[:] = [child for child in paragraph if local_name(child) == "pPr"]
        paragraph.text = None
        places = [(paragraph, self._usual)]
        for part in _with_marks_in_order(content):
            parent, look = places[-1]
            if isinstance(part, str):
                add_text(_run_like(look, parent), part)
            elif part.depth < 0:
                places.pop()
            elif isinstance(meaning := self._meanings[int(part.raw)], Wrapper):
                places.append((_shell(meaning.element, parent), look))
            elif isinstance(meaning, Piece):
                places.append((parent, meaning))
            else:
                for piece in meaning:
                    if piece.kept is not None:
                        piece.kept.tail = None
                        _run_like(piece, parent).append(piece.kept)
        paragraph.extend(closing)


def _usual(pieces: list[Piece]) -> Piece:
    """A piece that is plain or, where no word is, one in the commonest look."""
    texts = [piece for piece in pieces if piece.kept is None]
    lengths: Counter[Hashable] = Counter()
    for piece in texts:
        lengths[piece.look] += len(piece.text.strip())
    return max(
        texts, key=lambda piece: (not piece.look and lengths[()] > 0, lengths[piece.look]), default=Piece("")
    )


def _grouped(pieces: list[Piece]) -> list[list[Piece]]:
    """Kept neighbours, such as the parts of a field, become one code. A tab or a break has its own."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        last = groups[-1][-1] if groups else None
        if last and last.wrappers == piece.wrappers and _can_share(last) and _can_share(piece):
            groups[-1].append(piece)
        elif piece.text or piece.kept is not None:
            groups.append([piece])
    return groups


def _can_share(piece: Piece) -> bool:
    return piece.kept is not None and piece.text not in ("\t", "\n")


def _with_marks_in_order(content: Content) -> Iterator[str | Code]:
    """A field, a bookmark or a comment must not end before it starts, wherever its marks were moved."""

    def is_mark(part: str | Code) -> bool:
        return isinstance(part, Code) and not part.depth and not part.text

    marks = [part for part in content if isinstance(part, Code) and is_mark(part)]
    ordered = iter(sorted(marks, key=lambda mark: int(mark.raw)))
    return (next(ordered) if is_mark(part) else part for part in content)


def _run_like(piece: Piece, parent: Element) -> Element:
    return parent if piece.run is None else _shell(piece.run, parent)


def _shell(element: Element, parent: Element) -> Element:
    """A copy with only its properties in it, at the end of the parent."""
    shell = etree.SubElement(parent, element.tag, {str(key): str(each) for key, each in element.items()})
    shell.extend(deepcopy(child) for child in element if local_name(child).endswith("Pr"))
    return shell
