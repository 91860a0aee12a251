"""Tables whose cells are drawn. Their rules part a row where the gaps in its text are too narrow to."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from aligner.formats.documents.pdf.lines import Glyph, Line, lines_of

THICKEST_RULE = 3  # points
_TALLEST_ROW = 1 / 3  # of the page; a taller box frames columns of text
_FEWEST_ROWS = 3  # with two, only the head may be ruled off
_MOST_RULES = 1500  # on a page; more make a drawing


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


class _Row(NamedTuple):
    top: float
    bottom: float
    edges: list[float]


def ruled_lines(glyphs: Sequence[Glyph], rules: Sequence[Box], height: float) -> list[Line]:
    """Those in a drawn cell have its place, in which the table's number is 0."""
    rows = _in_tables(_rows(rules, height)) if len(rules) <= _MOST_RULES else []
    if not rows:
        return lines_of(glyphs)
    tops = [row.top for row in rows]
    cells: defaultdict[tuple[int, int, int] | None, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        level = glyph.baseline - glyph.size / 3
        number = bisect(tops, level) - 1
        row = rows[number]
        column = bisect(row.edges, (glyph.left + glyph.right) / 2) - 1
        if not row.top <= level < row.bottom:
            cells[None].append(glyph)
        elif 0 <= column < len(row.edges) - 1:
            cells[0, number, column].append(glyph)
        elif not glyph.text.isspace():
            return lines_of(glyphs)  # text stands beside the table, so the page's columns come first
    return [replace(line, cell=cell) for cell, own in cells.items() for line in lines_of(own)]


def _in_tables(rows: Iterable[_Row]) -> list[_Row]:
    tables: list[list[_Row]] = []
    for row in rows:
        if not tables or tables[-1][-1].bottom != row.top:
            tables.append([])
        tables[-1].append(row)
    return [row for table in tables if len(table) >= _FEWEST_ROWS for row in table]


def _rows(rules: Sequence[Box], height: float) -> Iterator[_Row]:
    upright = [rule for rule in rules if rule.bottom - rule.top > THICKEST_RULE]

    def edges_at(level: float, leeway: float = 0) -> list[float]:
        return _distinct(
            [each.left for each in upright if each.top - leeway <= level <= each.bottom + leeway]
        )

    # An underline begins at no upright rule.
    levels = [
        rule.top
        for rule in rules
        if rule.right - rule.left > THICKEST_RULE
        and any(abs(rule.left - edge) <= THICKEST_RULE for edge in edges_at(rule.top, THICKEST_RULE))
    ]
    for top, bottom in pairwise(_distinct(levels)):
        if bottom - top < _TALLEST_ROW * height and len(edges := edges_at((top + bottom) / 2)) > 2:
            yield _Row(top, bottom, edges)


def _distinct(places: list[float]) -> list[float]:
    """A double rule counts once."""
    ordered = sorted(places)
    return ordered[:1] + [place for last, place in pairwise(ordered) if place - last > THICKEST_RULE]
