"""A web page, or a piece of one."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from aligner.formats.documents.blocks import Block, Code, Content, Grid, Kind, joined, spliced
from aligner.formats.documents.markup.tags import Tag, shifting_classes, tags
from aligner.formats.documents.source import Passage, SourceDocument
from aligner.formats.streams.xml import language_tag
from aligner.text.glyphs import lowered, raised

WHOLE_ELEMENTS = ("code", "kbd", "samp", "sub", "sup", "tt", "var")  # with their content, they are one code
_SPACE = " \t\r\n\f"
_SPACES = re.compile(f"[{_SPACE}]+")
_PARAGRAPH_IN_PRE = re.compile(r"(?:[^\n]|\n(?![ \t\r]*\n))+")
_DECLARED_ENCODING = re.compile(
    r"""(?i)(<(?:meta|\?xml)\b[^<>]{0,200}?(?:charset|encoding)\s*=\s*["']?)(?!utf-8)[\w-]+"""
)
_DECLARED_LANGUAGE = re.compile(r"""(?i)\s(?:xml:)?lang\s*=\s*["']?(?P<tag>(?P<base>[a-z]+)[\w-]*)""")
_PROGRAM = re.compile("highlight|code|lang|source|brush|literal")
_AROUND_LISTINGS = ("div", "figure", "pre", "table", "td")
# What stands between the parts of these formulas, so that neither 10⁶ nor ½ reads as another number.
_OPERATORS = {"msup": "^", "mfrac": "/", "msub": "_"}
# The open elements that a new one closes.
_CLOSES = {
    "li": ("li",), "dt": ("dt", "dd"), "dd": ("dt", "dd"), "td": ("td", "th"), "th": ("td", "th"),
    "tr": ("td", "th", "tr"), "option": ("option",), "rt": ("rt", "rp"), "rp": ("rt", "rp"),
}  # fmt: skip


class Html(SourceDocument):
    def __init__(self, text: str, linked_classes: Mapping[str, str] | None = None) -> None:
        super().__init__(text, passages(text, count(), {**(linked_classes or {}), **shifting_classes(text)}))

    def rewritten(self, contents: Mapping[int, Content], lang: str | None = None) -> bytes:
        """As UTF-8, which the page then declares in place of its old encoding."""
        return _DECLARED_ENCODING.sub(r"\1utf-8", self.rewritten_text(contents, lang)).encode()

    def rewritten_text(self, contents: Mapping[int, Content], lang: str | None = None) -> str:
        text = super().rewritten_text(contents)
        return _in_language(text, lang) if lang and contents else text


def _in_language(page: str, lang: str) -> str:
    """In place of the language of its root. A quotation in a third language keeps its own."""
    declared = [
        (tag, found) for tag in tags(page) if tag.attributes for found in _DECLARED_LANGUAGE.finditer(tag.raw)
    ]
    old = next((found["base"] for tag, found in declared if tag.name in ("html", "body", "ncx")), None)
    new = language_tag(lang)
    spans = ((tag.start, *found.span("tag")) for tag, found in declared if found["base"] == old)
    return spliced(page, [(offset + start, offset + end, new) for offset, start, end in spans])


def passages(
    source: str, table_numbers: Iterator[int], classes: Mapping[str, str] | None = None
) -> list[Passage]:
    reader, position = _Reader(source, table_numbers), 0
    for tag in tags(source, classes):
        reader.take_text(position, tag.start)
        reader.take_tag(tag)
        position = tag.end
    reader.take_text(position, len(source))
    reader.end_block(len(source))
    return reader.passages


def _written(content: Content) -> str:
    return "".join(html.escape(part, quote=False) if isinstance(part, str) else part.raw for part in content)


@dataclass(frozen=True, slots=True)
class _Element:
    """An open element, with what it has inherited."""

    name: str = ""
    is_inline: bool = False
    kind: Kind = "paragraph"
    level: int = 0
    lists: int = 0
    grid: Grid | None = None
    cell: tuple[int, int, int] | None = None
    is_seen: bool = True
    is_kept: bool = False
    is_preformatted: bool = False
    is_program: bool = False


@dataclass
class _Whole:
    """An inline element that becomes one code, with all that is in it."""

    tag: Tag
    depth: int  # of the elements around it
    text: list[str] = field(default_factory=list)
    is_note_marker: bool = False

    def end_part(self, name: str, parent: str) -> None:
        """An operator follows each part of a formula but its last."""
        while name in _OPERATORS and self.text and self.text[-1].strip() in ("", _OPERATORS[name]):
            self.text.pop()
        self.text.append(_OPERATORS.get(parent, ""))

    def code(self, source: str, end: int) -> Code:
        text = "" if self.is_note_marker else "".join(self.text)
        if self.tag.shift:
            text = raised(text) if self.tag.shift == "sup" else lowered(text)
        return Code(source[self.tag.start : end], 0, text, self.tag.code.link, self.tag.is_kept)


class _Reader:
    """Keeps a stack and builds no tree, so a page of unclosed tags meets no limit on depth."""

    def __init__(self, source: str, table_numbers: Iterator[int]) -> None:
        self.passages: list[Passage] = []
        self._source, self._table_numbers = source, table_numbers
        self._open = [_Element()]
        self._open_names: Counter[str] = Counter()
        self._parts: list[str | Code] = []
        self._start = 0
        self._owner: _Element | None = None  # of the block's first text
        self._whole: _Whole | None = None

    def take_text(self, start: int, end: int) -> None:
        if self._open[-1].is_preformatted and not self._whole:
            for gap in list(_PARAGRAPH_IN_PRE.finditer(self._source, start, end))[:-1]:
                self._add_text(start, gap.end())
                self.end_block(start := gap.end())
        self._add_text(start, end)

    def _add_text(self, start: int, end: int) -> None:
        text, element = html.unescape(_SPACES.sub(" ", self._source[start:end])), self._open[-1]
        if not self._whole:
            self._parts.append(text)
        elif element.is_seen:
            self._whole.text.append(text)
        if not self._owner and text.strip():
            self._owner = self._open[self._whole.depth - 1] if self._whole else element

    def take_tag(self, tag: Tag) -> None:
        is_inline = self._is_inline(tag)
        if tag.depth < 0 and self._open_names[tag.name]:
            while self._open[-1].name != tag.name:
                self._close(tag.start)
            is_inline, is_inside_whole = self._open[-1].is_inline, bool(self._whole)
            self._close(tag.end)
        else:
            while self._open[-1].name in _CLOSES.get(tag.name, ()) or self._ends_paragraph(tag):
                self._close(tag.start)
            if tag.depth > 0:
                self._enter(tag, is_inline)
            is_inside_whole = bool(self._whole)
        if not is_inline:
            self.end_block(tag.start)
            self._start = tag.end
        elif not is_inside_whole:
            self._parts.append(tag.code)

    def _is_inline(self, tag: Tag) -> bool:
        """An element that HTML does not know is inline where it stands in the middle of a text."""
        if tag.name == "a" and self._open[-1].name == "nav":
            return False  # only a style sheet parts a menu's links
        if tag.is_inline or (self._whole and self._whole.tag.name in ("svg", "math")):
            return True
        return not tag.is_block and bool(self._owner or self._whole)

    def _ends_paragraph(self, tag: Tag) -> bool:
        return self._open[-1].name == "p" and tag.is_block and tag.name not in ("br", "button", "select")

    def _enter(self, tag: Tag, is_inline: bool) -> None:
        outer = self._open[-1]
        if self._whole:
            self._whole.is_note_marker |= self._whole.tag.shift == "sup" and "#" in (tag.code.link or "")
        elif is_inline and not outer.is_preformatted and (tag.is_kept or tag.is_unseen or tag.shift):
            self._whole = _Whole(
                tag, len(self._open), is_note_marker=tag.shift == "sup" and self._opens_link()
            )
        is_program = outer.is_program or (tag.name in _AROUND_LISTINGS and bool(_PROGRAM.search(tag.roles)))
        is_preformatted = outer.is_preformatted or tag.name == "pre"
        is_listing = is_preformatted and (is_program or tag.name == "code")
        element = replace(
            self._placed(tag, outer),
            name=tag.name,
            is_inline=is_inline,
            is_seen=outer.is_seen and not tag.is_unseen and not is_listing,
            is_kept=outer.is_kept or tag.is_kept,
            is_preformatted=is_preformatted,
            is_program=is_program,
        )
        self._open.append(element)
        self._open_names[tag.name] += 1

    def _opens_link(self) -> bool:
        """Whether a link to a place in a page has just begun."""
        last = next(filter(None, reversed(self._parts[-2:])), "")
        return isinstance(last, Code) and last.depth > 0 and "#" in (last.link or "")

    def _placed(self, tag: Tag, outer: _Element) -> _Element:
        """What the tag says of the kind and the place of the blocks in it."""
        match tag.name:
            case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
                return replace(outer, kind="heading", level=int(tag.name[1]))
            case _ if tag.is_note and tag.is_block:
                return replace(outer, kind="note", level=0)
            case "ul" | "ol":
                return replace(outer, lists=outer.lists + 1)
            case "li" if outer.kind != "note":
                return replace(outer, kind="item", level=max(outer.lists, 1))
            case "table":
                return replace(outer, grid=Grid(next(self._table_numbers)))
            case "tr" if outer.grid:
                outer.grid.start_row()
            case "td" | "th" if outer.grid:
                width = tag.attributes.get("colspan", "")[:4]
                cell = outer.grid.next_cell(int(width) if width.isdecimal() else 1)
                return replace(outer, kind="cell", level=0, cell=cell)
        return outer

    def _close(self, position: int) -> None:
        closed = self._open.pop()
        self._open_names[closed.name] -= 1
        if self._whole and closed.is_seen:
            self._whole.end_part(closed.name, self._open[-1].name)
        if self._whole and self._whole.depth == len(self._open):
            self._end_whole(position)

    def _end_whole(self, position: int) -> None:
        if self._whole:
            self._parts.append(self._whole.code(self._source, position))
            self._whole = None

    def end_block(self, position: int) -> None:
        self._end_whole(position)
        if owner := self._owner:
            raw = self._source[self._start : position]
            start, end = position - len(raw.lstrip(_SPACE)), self._start + len(raw.rstrip(_SPACE))
            block = Block(_stripped(joined(self._parts)), owner.kind, owner.level, cell=owner.cell)
            self.passages.append(Passage(block, start, end, _written, owner.is_seen, not owner.is_kept))
        self._parts, self._start, self._owner = [], position, None


def _stripped(content: Content) -> Content:
    parts = list(content)
    if isinstance(parts[0], str):
        parts[0] = parts[0].lstrip(" ")
    if isinstance(parts[-1], str):
        parts[-1] = parts[-1].rstrip(" ")
    return joined(parts)


def inline_code(source: str) -> Code:
    """For a tag, or a whole inline element, among Markdown. A block's tag parts the text as a line break."""
    first = next(tags(source), None)
    if first is None:
        return Code(source)
    if first.end < len(source) and first.name in WHOLE_ELEMENTS:
        text = "".join(each.block.text for each in passages(source, count()))
        return Code(source, text=text, is_verbatim=first.is_kept)
    return Code(source, text="\n") if first.is_block else replace(first.code, raw=source)
