"""The order in which a page is read: columns one after the other, and tables row by row."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from aligner.formats.documents.pdf.lines import Line, as_one, rows_of
from aligner.text.measures import ends_sentence

Rows = list[list[Line]]

# Distances are in ems.
NARROWEST_COLUMN = 9
_NARROWEST_GUTTER = 0.7
_SET_APART = 2  # between baselines
_MOST_EDGES = 12  # that are tried as a column's


class _Split(NamedTuple):
    """The rows from `start` to `stop`, which no line crosses just left of `edge`."""

    weight: int
    start: int
    stop: int
    edge: float


def columns_of(lines: list[Line], tables: Iterator[int]) -> Iterator[list[Line]]:
    """Stretches of lines that are read from the top down, in their order. `tables` numbers the tables."""
    for is_ruled, section in groupby(rows_of(lines), lambda row: all(line.cell for line in row)):
        rows = list(section)
        yield from _ruled_cells(rows, next(tables)) if is_ruled else _by_gaps(rows, tables)


def _ruled_cells(rows: Rows, table: int) -> Iterator[list[Line]]:
    cells: defaultdict[tuple[int, int], list[Line]] = defaultdict(list)
    for line in chain.from_iterable(rows):
        assert line.cell
        cells[line.cell[1:]].append(line)
    first = min(cells)[0]
    for (number, place), cell in sorted(cells.items()):
        yield [replace(as_one(row), cell=(table, number - first, place)) for row in rows_of(cell)]


def _by_gaps(rows: Rows, tables: Iterator[int]) -> Iterator[list[Line]]:
    while split := _first_split(rows):
        if split.start:
            yield [as_one(row) for row in rows[: split.start]]
        section, rows = rows[split.start : split.stop], rows[split.stop :]
        left, right = _parted(section, split.edge)
        if _is_prose(left, right):
            for side in (right, left) if left[0][0].is_right_to_left else (left, right):
                yield from columns_of([line for row in side for line in row], tables)
        else:
            yield from _cells(section, next(tables))
    if rows:
        yield [as_one(row) for row in rows]


def _first_split(rows: Rows) -> _Split | None:
    """The weightiest of those that overlap the topmost."""
    edges = Counter(round(line.left) for row in rows for line in row)
    seconds = {round(line.left) for row in rows for line in row[1:]}
    # Columns need not share their baselines, so an edge is also where many lines begin.
    likely = [edge for edge, count in edges.most_common() if count > 1 or edge in seconds]
    splits = [split for edge in likely[:_MOST_EDGES] for split in _splits(rows, edge - 1)]
    top = min(splits, key=lambda split: split.stop, default=None)
    return top and max(split for split in splits if split.start < top.stop)


def _splits(rows: Rows, edge: float) -> Iterator[_Split]:
    def is_clear(index: int) -> bool:
        return not any(line.left < edge < line.right + _NARROWEST_GUTTER * line.size for line in rows[index])

    for clear, group in groupby(range(len(rows)), is_clear):
        indices = list(group)
        shared = [index for index in indices if clear and rows[index][-1].left >= edge]
        if len(shared) < 2:
            continue
        start, stop = indices[0], indices[-1] + 1
        # What stands apart above or below, on the left alone, belongs to the text around.
        above, below = range(shared[0], start, -1), range(shared[-1] + 1, stop)
        start = next((n for n in above if _is_apart(rows, n)), start)
        end = next((n for n in below if _is_apart(rows, n)), stop)
        prose_end = end if stop < len(rows) else stop
        left, right = _parted(rows[start:prose_end], edge)
        if len(left) < 2 or not _are_side_by_side(left, right):
            continue
        weight = min(len(left), len(right))
        if _is_prose(left, right):
            yield _Split(weight, start, prose_end, edge)
        elif _is_table(rows[shared[0] : end], edge):
            end = next((n for n in below if n >= end or not rows[n][0].text[0].islower()), end)
            yield _Split(weight, shared[0], end, edge)


def _is_table(rows: Rows, edge: float) -> bool:
    """The gaps of justified lines may stand above each other too, but they are narrow and not in line."""
    gaps = [(left, right) for row in rows for left, right in pairwise(row) if left.left < edge <= right.left]
    clear = sum(
        right.left < edge + 2 or right.left - left.right > _SET_APART * right.size for left, right in gaps
    )
    return clear > 1 or len(gaps) < 2  # a table's cells may be staggered


def _are_side_by_side(left: Rows, right: Rows) -> bool:
    return left[0][0].baseline < right[-1][0].baseline and right[0][0].baseline < left[-1][0].baseline


def _is_apart(rows: Rows, index: int) -> bool:
    return rows[index][0].baseline - rows[index - 1][0].baseline > _SET_APART * rows[index - 1][0].size


def _parted(rows: Rows, edge: float) -> tuple[Rows, Rows]:
    left = [[line for line in row if line.left < edge] for row in rows]
    right = [row[len(part) :] for row, part in zip(rows, left, strict=True)]
    return list(filter(None, left)), list(filter(None, right))


def _is_prose(left: Rows, right: Rows) -> bool:
    """Both columns are wide, and in one of them many lines are wrapped."""
    columns = [row[-1] for row in left], [row[0] for row in right]
    wide = [[line for line in lines if line.width > NARROWEST_COLUMN * line.size] for lines in columns]
    return all(wide) and any(
        3 * count_wrapped(some) >= len(lines) for some, lines in zip(wide, columns, strict=True)
    )


def count_wrapped(lines: list[Line]) -> int:
    """Lines that are full and break off in mid-sentence. One alone may be a title."""
    margin = max(line.right for line in lines)
    wrapped = sum(margin - line.right < 0.3 * line.width and not ends_sentence(line.text) for line in lines)
    return wrapped if wrapped > 1 or lines[0].text[-1] in "-," else 0


def _cells(rows: Rows, table: int) -> Iterator[list[Line]]:
    edges: list[float] = []
    reach = float("-inf")
    for line in sorted((line for row in rows for line in row), key=lambda line: line.left):
        if line.left > reach:
            edges.append(line.left)
        reach = max(reach, line.right)

    def column(line: Line) -> int:
        return sum(edge <= line.left for edge in edges) - 1

    for number, lines in enumerate(_table_rows(rows)):
        for place, cell in groupby(sorted(lines, key=column), column):
            yield [replace(as_one(row), cell=(table, number, place)) for row in rows_of(cell)]


def _table_rows(rows: Rows) -> Iterator[list[Line]]:
    """A cell's lines stand closer than the table's rows do, or they go on in small letters."""
    steps = [below[0].baseline - above[0].baseline for above, below in pairwise(rows)]
    is_padded = bool(steps) and min(steps) < 0.87 * max(steps) and min(steps) < 1.6 * rows[0][0].size
    lines = list(rows[0])
    for row, step in zip(rows[1:], steps, strict=True):
        goes_on = len(row) == 1 or any(_continues(line, lines) for line in row)
        if step > 1.12 * min(steps) if is_padded else not goes_on:
            yield lines
            lines = []
        lines += row
    yield lines


def _continues(line: Line, above: list[Line]) -> bool:
    opening = next((each for each in above if each.left < line.right and line.left < each.right), line)
    return line.text[0].islower() and opening.text[0].isupper() and " " in opening.text
