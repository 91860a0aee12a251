"""Markdown and MDX: their prose, without marks, code blocks, front matter or components."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from markdown_it.token import Token

from aligner.formats.documents.blocks import Block, Code, Content, Grid, Kind, joined
from aligner.formats.documents.markup import html
from aligner.formats.documents.markup.markdown_syntax import parser, with_plain_boxes
from aligner.formats.documents.source import Passage, SourceDocument

_LINE_END = re.compile(r"\r\n?|\n")
_CHECKBOX = re.compile(r"^\[[ xX]\]\s+")
_ALERT_WITH_TITLE = re.compile(r"^\[!\w+\][+-]? +")
_QUOTE_MARKS = re.compile(r"(?m)^[ >]*>")
_EMPHASIS = ("*", "**", "_", "__", "~~")
_SPECIAL = re.compile(r"[\\`*\[\]{}<$]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|&(?=#?\w+;)")
_ENTITIES = {"<": "&lt;", "&": "&amp;"}
_STARTS_BLOCK = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[-+](?: |$)|#{1,6}(?: |$)|>))")


class Markdown(SourceDocument):
    is_mdx = False

    def __init__(self, text: str) -> None:
        super().__init__(text, _Reader(text, self.is_mdx).passages())


class Mdx(Markdown):
    is_mdx = True


class _Reader:
    """The parser tells only the lines of a block, so its content is looked up in those."""

    def __init__(self, source: str, is_mdx: bool) -> None:
        self._source = source.replace("\0", " ")  # of which the parser would make a visible sign
        self._parser = parser(is_mdx)
        self._line_starts = [0, *(ending.end() for ending in _LINE_END.finditer(source)), len(source)]
        self._definitions: dict[str, Any] = {}
        self._position = 0

    def passages(self) -> Iterator[Passage]:
        places, table_numbers, grid = [Block(())], count(), Grid(0)
        for token in self._parser.parse(with_plain_boxes(self._source), self._definitions):
            if token.type == "table_open":
                grid = Grid(next(table_numbers))
            if token.nesting > 0:
                places.append(_place(token, places[-1], grid))
            elif token.nesting < 0:
                places.pop()
            elif token.type == "inline" and token.map and token.content:
                yield from self._inline(token.content, token.map[0], places[-1])
            elif token.type == "html_block" and token.map:
                yield from self._html(token.map[0], token.map[1], table_numbers)

    def _html(self, first_line: int, end_line: int, table_numbers: Iterator[int]) -> Iterator[Passage]:
        start = self._line_starts[first_line]
        source = self._source[start : self._line_starts[end_line]]
        before_tag = source.index("<")
        source = " " * before_tag + source[before_tag:]
        if before_tag:
            source = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), source)
        for passage in html.passages(source, table_numbers):
            yield replace(passage, start=start + passage.start, end=start + passage.end)

    def _inline(self, text: str, first_line: int, place: Block) -> Iterator[Passage]:
        text = _CHECKBOX.sub("", text) if place.kind == "item" else _ALERT_WITH_TITLE.sub("", text)
        lines = (text.replace("|", r"\|") if place.cell else text).split("\n")
        spans = [self._find(line.strip(), number, place) for number, line in enumerate(lines, first_line)]
        line_break = self._source[spans[0][1] : spans[1][0]].lstrip(" \t") if spans[1:] else "\n"
        tokens: list[Token] = []
        environment = self._definitions | {"is_heading": place.kind == "heading"}
        self._parser.inline.parse(text, self._parser, environment, tokens)
        bare = "".join(token.content for token in tokens if token.type == "text")
        writer = _Writer(frozenset(_SPECIAL.findall(bare)), line_break, place.kind)
        is_found = all(start >= 0 for start, _ in spans)
        block = replace(place, content=joined(_parts(tokens)))
        yield Passage(block, spans[0][0], spans[-1][1], writer.written, is_translated=is_found)

    def _find(self, text: str, line: int, place: Block) -> tuple[int, int]:
        """Marks stand before a line's text, and cells follow each other."""
        start, end = self._line_starts[line : line + 2]
        if place.cell:
            found = self._source.find(text, max(start, self._position), end)
        else:
            found = self._source.rfind(text, start, end)
        self._position = found + len(text)
        return found, self._position


def _place(token: Token, outer: Block, grid: Grid) -> Block:
    match token.type:
        case "heading_open":
            return replace(outer, kind="heading", level=int(token.tag[1]))
        case "list_item_open" if outer.kind != "note":
            return replace(outer, kind="item", level=outer.level + 1)
        case "footnote_reference_open":
            return replace(outer, kind="note")
        case "tr_open":
            grid.start_row()
        case "th_open" | "td_open":
            return replace(outer, kind="cell", level=0, cell=grid.next_cell())
    return outer


def _parts(tokens: list[Token]) -> Iterator[str | Code]:
    is_autolink = False
    for number, token in enumerate(tokens):
        raw = token.meta.get("raw", "")
        match token.type:
            case "link_open" | "link_close" if token.markup == "autolink":
                if not (is_autolink := token.nesting > 0):
                    yield Code(raw, text=tokens[number - 1].content, link=raw[1:-1])
            case "text" | "text_special":
                yield "" if is_autolink else token.content
            case "softbreak":
                yield " "
            case "hardbreak":
                yield Code("  \n", text="\n")
            case "link_open":
                yield Code("[", 1, link=str(token.attrs["href"]))
            case "code":
                yield token.meta["code"]
            case "code_inline":
                yield Code(raw, text=token.content, is_verbatim=True)
            case "math_inline" | "math_inline_double":
                yield Code(raw, text=raw)
            case "html_inline":
                yield html.inline_code(token.content)
            case _:
                yield Code(raw or token.markup, token.nesting)


@dataclass(frozen=True, slots=True)
class _Writer:
    bare: frozenset[str]  # special characters that the source had as text, perhaps for some extension
    line_break: str  # with the marks and the indent that continue the block
    kind: Kind

    def written(self, content: Content) -> str:
        parts = _without_empty_emphasis(content)
        pieces = [self._source_of(part) for part in parts]
        for number, part in enumerate(parts):
            if isinstance(part, Code) and part.raw in _EMPHASIS:
                before = pieces[number - 1][-1:] if number else ""
                after = pieces[number + 1][:1] if number + 1 < len(pieces) else ""
                pieces[number] = _spaced(part, before, after)
        lines = "".join(pieces).split("\n")
        if self.kind == "cell":
            lines = [line.replace("|", r"\|") for line in lines]
        elif self.kind != "heading":
            lines = [_STARTS_BLOCK.sub(r"\g<0>\\", line) for line in lines]
        return self.line_break.join(lines)

    def _source_of(self, part: str | Code) -> str:
        if isinstance(part, Code):
            return part.raw
        return _SPECIAL.sub(self._escaped, _LINE_END.sub(" ", part))

    def _escaped(self, special: re.Match[str]) -> str:
        return special[0] if special[0] in self.bare else _ENTITIES.get(special[0], f"\\{special[0]}")


def _without_empty_emphasis(content: Content) -> list[str | Code]:
    parts: list[str | Code] = []
    for part in content:
        if any(parts[-1:] == [Code(mark, 1)] and part == Code(mark, -1) for mark in _EMPHASIS):
            parts.pop()
        else:
            parts.append(part)
    return parts


def _spaced(mark: Code, before: str, after: str) -> str:
    """Between a letter and punctuation, as in Chinese, a mark counts only with a space outside it."""
    outside, inside = (before, after) if mark.depth > 0 else (after, before)
    if outside.isalnum() and ("_" in mark.raw or not inside.isalnum()):
        return f" {mark.raw}" if mark.depth > 0 else f"{mark.raw} "
    return mark.raw
