"""What DOCX, PPTX and ODT share: paragraphs in the XML parts of an archive."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Literal, NamedTuple

from lxml import etree

from aligner.formats.documents.blocks import Block, Content, Grid, Kind, ParsedDocument
from aligner.formats.documents.office.paragraph import Paragraph, Piece
from aligner.formats.streams.archive import Archive
from aligner.formats.streams.xml import Element, local_name
from aligner.text.languages.codes import base_language, canonical, region_of, script_group, usual_region

_Script = Literal["western", "asian", "complex"]
_KINDS_OF_SCRIPT: dict[str, _Script] = {
    "Latn": "western", "Cyrl": "western", "Grek": "western", "Armn": "western", "Geor": "western",
    "Hani": "asian", "Hang": "asian",
}  # fmt: skip
_PAGE_NUMBER = re.compile(r"\t\s*(?:\d+|[ivx]+)\s*$")


@dataclass(frozen=True, slots=True)
class Place:
    """What the elements around a paragraph, and its style, say of it."""

    kind: Kind = "paragraph"
    level: int = 0
    label: str = ""
    grid: Grid | None = None
    cell: tuple[int, int, int] | None = None
    is_read: bool = True  # a running head, for one, is translated and not aligned
    is_in_contents: bool = False
    runs_on: bool = False  # into the next paragraph, as its end is deleted


class Locale(NamedTuple):
    """Office formats keep a language for each of three kinds of script."""

    language: str
    region: str
    script: _Script

    @classmethod
    def of(cls, code: str) -> "Locale":
        lang = canonical(code)
        script = _KINDS_OF_SCRIPT.get(script_group(lang), "complex")
        return cls(base_language(lang), region_of(code) or usual_region(lang) or "", script)

    @property
    def tag(self) -> str:
        return f"{self.language}-{self.region}".rstrip("-")


class OfficeDocument(ParsedDocument):
    def __init__(self, data: bytes) -> None:
        self._data, self._archive = data, Archive(data)
        self._table_numbers = count()
        self._read: list[Block] = []
        self._translatable: list[Block] = []
        self._paragraphs: list[tuple[str, Paragraph]] = []
        self._roots: dict[str, Element] = {}
        self._part = ""
        self._runs_on = False
        self._read_parts()
        self.blocks = self._read

    @abstractmethod
    def _read_parts(self) -> None:
        """Call `_read_part` for each part that holds text, in reading order."""

    @abstractmethod
    def _inside(self, element: Element, place: Place) -> Place | None:
        """The place of what is in the element; None if that is neither read nor translated."""

    @abstractmethod
    def _pieces(self, paragraph: Element) -> Iterable[Piece]: ...

    @abstractmethod
    def _add_text(self, run: Element, text: str) -> None: ...

    @abstractmethod
    def _declare(self, locale: Locale, paragraphs: list[Element]) -> Iterable[str]:
        """Tell the spelling checker the language of these paragraphs. Gives other parts that this changes."""

    def _read_part(self, name: str, place: Place, root: Element | None = None) -> None:
        if name not in self._roots:
            self._part, self._roots[name] = name, self._archive.parse(name) if root is None else root
            self._walk(self._roots[name], place)

    def _walk(self, element: Element, outer: Place) -> None:
        name = local_name(element)
        if not name or not (place := self._inside(element, self._in_table(element, outer))):
            return
        if name not in ("p", "h"):
            for child in element:
                self._walk(child, place)
            return
        pieces = list(self._pieces(element))
        paragraph = Paragraph(element, pieces)
        block = Block(paragraph.content, place.kind, place.level, place.label, place.cell)
        if block.text.strip():
            self._translatable.append(block)
            self._paragraphs.append((self._part, paragraph))
            if place.is_in_contents:
                block = replace(block, content=(_PAGE_NUMBER.sub("", block.text),))
            if place.is_read:
                earlier = self._read.pop().content if self._runs_on else ()
                self._read.append(replace(block, content=(*earlier, *block.content)))
        self._runs_on = place.runs_on and place.is_read and (self._runs_on or bool(block.text.strip()))
        for piece in pieces:  # text boxes and notes hold paragraphs of their own
            if piece.kept is not None and len(piece.kept):
                self._walk(piece.kept, Place(is_read=outer.is_read))

    def _in_table(self, element: Element, place: Place) -> Place:
        match local_name(element):
            case "tbl" | "table":
                return replace(place, grid=Grid(next(self._table_numbers)))
            case "tr" | "table-row" if place.grid:
                place.grid.start_row()
            case "tc" | "table-cell" | "covered-table-cell" if place.grid:
                width = int(value(element.find("{*}tcPr/{*}gridSpan")) or 1)
                return replace(place, kind="cell", level=0, cell=place.grid.next_cell(width))
        return place

    @property
    def translatable(self) -> list[Block]:
        return self._translatable

    def rewritten(self, contents: Mapping[int, Content], lang: str | None = None) -> bytes:
        copy = type(self)(self._data)  # rewriting takes its paragraphs apart
        changed = set()
        for number, content in contents.items():
            part, paragraph = copy._paragraphs[number]
            paragraph.rewrite(content, self._add_text)
            changed.add(part)
        if lang and contents:
            changed.update(
                copy._declare(Locale.of(lang), [copy._paragraphs[each][1].element for each in contents])
            )
        return copy._archive.rewritten({part: _serialized(copy._roots[part]) for part in changed})


def attribute(element: Element | None, name: str) -> str | None:
    """In whichever namespace, as each format has more than one."""
    for key, found in () if element is None else element.items():
        if str(key).rpartition("}")[2] == name:
            return str(found)
    return None


def value(element: Element | None) -> str | None:
    return attribute(element, "val")


def _serialized(root: Element) -> bytes:
    tree = root.getroottree()
    return etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=True)
