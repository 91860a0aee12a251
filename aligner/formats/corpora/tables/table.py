"""What TSV, CSV and XLSX share: finding the header, and turning rows into records and back."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from aligner.errors import InputError
from aligner.formats.corpora.tables.headers import Sides, field_name, find_sides
from aligner.formats.record import (
    OPTIONAL_PAIR_FIELDS,
    ReadOptions,
    Record,
    Writer,
    as_text,
    make_pair,
    optional_fields,
)
from aligner.pair import Pair

Row = list[Any]

SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 20
# Numbers, ids such as `doc1:7`, and addresses.
_NOT_PROSE = re.compile(r"[\W\d]*|(?=\D*\d)[!-~]*[^\W]|https?://\S+", re.ASCII)


@dataclass(slots=True)
class Table:
    sides: Sides
    names: list[str]  # the header's, or made up: source, target, column3
    top: list[Row] = field(default_factory=list)  # any title rows, then the header; empty without a header
    dialect: Any = None


def find_header(rows: Sequence[Row], options: ReadOptions) -> Table | None:
    for index, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        names = [as_text(cell).strip() for cell in row]
        try:
            sides = _header_sides(names, options)
        except InputError:
            if all(filled(above) < filled(row) for above in rows[:index]):
                raise
            continue
        if sides and all(_is_title(above, sides) for above in rows[:index]):
            return Table(sides, names, list(rows[: index + 1]))
    return None


def find_table(rows: Sequence[Row], options: ReadOptions, name: str) -> Table:
    """How to read a table that starts with these rows."""
    if table := find_header(rows, options):
        return table
    first = {field_name(as_text(cell)) for cell in next(filter(filled, rows), [])}
    if not options.columns and first & {"source", "target"} and first & {"id", "score", "label"}:
        raise InputError(f"{name} has a header without both source and target; name the two with --columns")
    width = max(map(len, rows), default=2)
    if any(map(filled, rows)) and width < 2:
        raise InputError(f"{name} has one column; a corpus needs two, or a file for each language")
    width = max(width, 2)
    if options.columns:
        if not (numbers := _column_numbers(options)):
            raise InputError(
                f"{name} has no header with the columns {' and '.join(map(str, options.columns))}"
            )
        if rows and max(numbers) >= width:
            raise InputError(f"{name} has {width} columns, so no column {max(numbers) + 1}")
    else:
        numbers = [column for column in range(width) if _holds_prose(rows, column)][:2]
    sides = Sides(*numbers) if len(numbers) == 2 else Sides(0, 1)  # type: ignore[arg-type]
    roles = {sides.source: "source", sides.target: "target"}
    return Table(sides, [roles.get(column, f"column{column + 1}") for column in range(width)])


def filled(row: Row) -> int:
    return sum(bool(as_text(cell).strip()) for cell in row)


def _column_numbers(options: ReadOptions) -> list[int]:
    columns = [str(column) for column in options.columns or ()]
    return [int(column) - 1 for column in columns] if all(map(str.isdecimal, columns)) else []


def _header_sides(names: list[str], options: ReadOptions) -> Sides | None:
    if not options.columns:
        return find_sides(names, options)
    numbers = _column_numbers(options)
    if not numbers:
        known, wanted = list(map(field_name, names)), [field_name(str(name)) for name in options.columns]
        return Sides(known.index(wanted[0]), known.index(wanted[1])) if set(wanted) <= set(known) else None
    if max(numbers) >= len(names):
        return None
    found = find_sides([names[number] for number in numbers], ReadOptions())
    return Sides(numbers[0], numbers[1]) if found or find_sides(names, options) else None


def _is_title(row: Row, sides: Sides) -> bool:
    """A row above the header is a title unless it could be a pair."""
    if filled([row[column] for column in (sides.source, sides.target) if column < len(row)]) < 2:
        return True
    label, value = as_text(row[0]).strip(), as_text(row[1]).strip()
    return label.startswith("#") or (label.endswith((":", "：")) and not value.endswith((":", "：")))


def _holds_prose(rows: Sequence[Row], column: int) -> bool:
    cells = [text for row in rows if column < len(row) and (text := as_text(row[column]).strip())]
    prose = sum(not is_label(cell) for cell in cells)
    return prose > len(cells) / 5


def is_label(cell: str) -> bool:
    return cell.isascii() and bool(_NOT_PROSE.fullmatch(cell[:300]))


def read_records(rows: Iterable[Row], table: Table, is_malformed: Callable[[Row], bool]) -> Iterator[Record]:
    """Blank rows are skipped. A row that lacks a side is malformed, whatever `is_malformed` says."""
    source, target = table.sides.source, table.sides.target
    last = max(source, target)
    extras = [
        (field_name(name) or f"column{column + 1}", column)
        for column, name in enumerate(table.names)
        if column not in (source, target)
    ]
    for row in rows:
        size = len(row)
        fields = {name: row[column] for name, column in extras if column < size} if extras else {}
        if size > last and not is_malformed(row):
            pair = make_pair(as_text(row[source]), as_text(row[target]), fields)
            if pair.source.strip() or filled(row):
                yield Record(pair, fields, row)
        elif filled(row):
            yield Record(make_pair(" ".join(map(as_text, row)), "", fields), fields, row, malformed=True)


class TableWriter(Writer):
    def start(self) -> None:
        like = self.options.like
        self.table: Table = self.layout or Table(Sides(0, 1), ["source", "target"])
        self.has_header = bool(self.table.top or self.options.fields) or self.wants_header()
        carried = like.pair_fields if like and not self.layout and self.has_header else ()
        names = list(self.table.names)
        self._columns = {field_name(name): column for column, name in enumerate(names)}
        for name in (*carried, *self.options.fields):
            if field_name(name) not in self._columns:
                self._columns[field_name(name)] = len(names)
                names.append(name)
        self._columns |= {name: self._columns[field_name(name)] for name in self.options.fields}
        self.names = names
        top = self.table.top
        self.top = (
            [*top[:-1], top[-1] if top and names == self.table.names else names] if self.has_header else []
        )
        for row in self.top:
            self.write_row(row)

    def wants_header(self) -> bool:
        return self.layout is None

    def with_texts(self, payload: Row, read: Pair, pair: Pair) -> Row:
        row, sides = list(payload), self.table.sides
        for column, old, new in (
            (sides.source, read.source, pair.source),
            (sides.target, read.target, pair.target),
        ):
            if new != old:
                row[column] = self.cell(new)
        return row

    def add(self, pair: Pair, payload: Any, values: dict[str, Any]) -> None:
        if payload is not None and not values:
            self.write_row(payload)
            return
        width = len(self.table.names)
        if payload is None:
            row: Row = [""] * len(self.names)
            row[self.table.sides.source] = self.cell(pair.source)
            row[self.table.sides.target] = self.cell(pair.target)
            if not self._columns.keys().isdisjoint(OPTIONAL_PAIR_FIELDS):
                values = {k: v for k, v in optional_fields(pair).items() if k in self._columns} | values
        else:
            # Cells past the header's end move behind ours, so that ours stay under their names.
            row = payload[:width] + [""] * (len(self.names) - min(width, len(payload))) + payload[width:]
        for name, value in values.items():
            row[self._columns[name]] = self.cell(value)
        self.write_row(row)

    def cell(self, value: Any) -> Any:
        return as_text(value)

    @abstractmethod
    def write_row(self, row: Row) -> None: ...
