"""TSV and CSV, with any usual separator. In TSV, quotes are text unless the file shows otherwise."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any

from aligner.errors import InputError
from aligner.formats.corpora.tables.shifted_rows import is_shifted, usual_width
from aligner.formats.corpora.tables.table import (
    SAMPLE_ROWS,
    Row,
    TableWriter,
    filled,
    find_header,
    find_table,
    read_records,
)
from aligner.formats.record import Corpus, ReadOptions, as_text, peek
from aligner.formats.streams.reading import open_lines
from aligner.formats.streams.writing import encode
from aligner.pair import Pair
from aligner.runtime.paths import StrPath, display_name

_SEPARATORS = ("\t", " ||| ", ";", "|", ",")  # the rarer in prose, the earlier
_MOST_LINES_IN_A_ROW = 500
_OPEN_CELL = r'"[^"]*+(?:""[^"]*+)*+'
_QUOTED_CELL = _OPEN_CELL + '"'
# A spreadsheet would run these. An apostrophe in front keeps them text; it is taken off again on reading.
_FORMULA = re.compile(r"(?![-+][\d.,]*(?:e-?\d+)?\Z)'*[-=+@\t\r]")


@dataclass(frozen=True, slots=True)
class Dialect:
    separator: str
    quoted: bool
    padded: bool = False  # a space follows each separator


class QuotedRow(list[str]):
    """Cells, and the text that they were parsed from."""

    text: str


@contextmanager
def read(paths: Sequence[StrPath], format: str, options: ReadOptions) -> Iterator[Corpus]:
    with open_lines(paths[0], options.encoding) as (stream, guessed):
        sample, lines = peek(stream, SAMPLE_ROWS)
        dialect = _find_dialect(sample, format, options)
        head, rows = peek(
            _split(lines, dialect) if dialect.quoted else _split_plain(lines, dialect), SAMPLE_ROWS
        )
        table = find_table(head, options, display_name(paths[0]))
        table.dialect = dialect
        rows = islice(rows, len(table.top), None)
        if format == "csv":
            rows = ([c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in row] for row in rows)
        width = usual_width(head, table, dialect.separator)
        records = read_records(rows, table, lambda row: len(row) > width and is_shifted(row, table.sides))
        sides = table.sides
        yield Corpus(format, records, sides.source_lang, sides.target_lang, table, guessed_encoding=guessed)


def _find_dialect(sample: list[str], format: str, options: ReadOptions) -> Dialect:
    def fitness(dialect: Dialect) -> tuple[bool, float]:
        rows = [row for row in _split(sample, dialect) if filled(row)]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        regular = max(widths.values(), default=0) / max(len(rows), 1)
        if format == "tsv" and dialect.separator == "\t":
            regular = 1.0 if widths else 0.5
        elif format == "tsv" and regular < 0.9:  # commas in a file with one column separate nothing
            regular = 0.0
        return find_header(rows, options) is not None, regular

    def with_separator(separator: str) -> Dialect:
        quoted = len(separator) == 1 and (
            format == "csv" or separator != "\t" or bool(_is_quoted(sample, separator))
        )
        first = next((line for line in sample if separator in line), "")
        return Dialect(separator, quoted, first.count(separator) == first.count(f"{separator} ") > 0)

    present = [separator for separator in _SEPARATORS if any(separator in line for line in sample)]
    return max(map(with_separator, [*present, "\t" if format == "tsv" else ","]), key=fitness)


def _is_quoted(sample: list[str], separator: str) -> bool | None:
    """Whether a spreadsheet or a CSV library wrote this: all quotes are its own, and some must be.

    None where these lines do not tell.
    """
    text = "".join(sample)
    edge = re.escape(separator) + r"\r\n"
    cell = re.compile(rf"(?<![^{edge}]){_QUOTED_CELL}(?![^{edge}])")
    unquoted = cell.sub("", text)
    if len(sample) >= SAMPLE_ROWS:  # the sample may end inside a cell
        unquoted = re.sub(rf"(?<![^{edge}]){_OPEN_CELL}\Z", "", unquoted)
    if '"' in unquoted:
        return False
    insides = [found[1:-1] for found in cell.findall(text)]
    has_escapes = any('""' in inside and inside.strip('"') for inside in insides)
    # Two lines that open and close a speech are not one cell, as they hold separators too.
    has_line_breaks = any("\n" in inside and separator not in inside for inside in insides)
    # Nor are two cells of one line, unless that alone makes the rows equally wide.
    has_separators = len(_widths(text, separator)) > 1 == len(_widths(cell.sub("", text), separator))
    has_quoted_header = (
        bool(insides) and '"' in sample[0] and _could_be_header(sample[0].replace('"', "").split(separator))
    )
    return has_escapes or has_line_breaks or has_separators or has_quoted_header or None


def _widths(text: str, separator: str) -> set[int]:
    return {line.count(separator) for line in text.split("\n") if separator in line}


def _split(lines: Iterable[str], dialect: Dialect) -> Iterator[Row]:
    if dialect.quoted:
        return _split_quoted(iter(lines), dialect)
    return (line.rstrip("\r\n").split(dialect.separator) for line in lines)


def _split_plain(lines: Iterator[str], dialect: Dialect) -> Iterator[Row]:
    """A spreadsheet quotes only the cells that need it, so the first of them may come at any line."""
    ahead: list[str] = []
    previous, quoted = "", None if dialect.separator == "\t" else False
    while quoted is None and (line := ahead.pop(0) if ahead else next(lines, "")):
        if '"' not in line:
            previous = line
            yield line.rstrip("\r\n").split(dialect.separator)
            continue
        ahead = [line, *ahead, *islice(lines, SAMPLE_ROWS - len(ahead) - 1)]
        quoted = _is_quoted([previous, *ahead], dialect.separator)  # the line before shows the width
        if quoted is None:  # the second half is looked at again, as a cell may begin in it
            yield from _split(ahead[: SAMPLE_ROWS // 2], dialect)
            del ahead[: SAMPLE_ROWS // 2]
    yield from _split(chain(ahead, lines), replace(dialect, quoted=bool(quoted)))


def _split_quoted(lines: Iterator[str], dialect: Dialect) -> Iterator[Row]:
    """Rows by CSV's rules, but a line whose quote never closes is text, and swallows no other line."""
    csv.field_size_limit(2**31 - 1)
    parse = partial(csv.reader, delimiter=dialect.separator, skipinitialspace=dialect.padded, strict=True)
    returned: deque[str] = deque()

    def next_line() -> str:
        return returned.popleft() if returned else next(lines, "")

    def following(taken: list[str]) -> Iterator[str]:
        yield taken[0]
        while len(taken) < _MOST_LINES_IN_A_ROW and (line := next_line()):
            taken.append(line)
            yield line

    while line := next_line():
        taken = [line]
        try:
            row = QuotedRow(next(parse(following(taken))))
        except csv.Error:
            row = QuotedRow(line.rstrip("\r\n").split(dialect.separator))
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
        row.text = "".join(taken).rstrip("\r\n")
        yield row


def single_line(text: str) -> str:
    """Tabs and line breaks become spaces, for formats that have no way to escape them."""
    return text.replace("\r\n", " ").replace("\n", " ").replace("\r", " ").replace("\t", " ")


class DelimitedWriter(TableWriter):
    def start(self) -> None:
        self._is_csv = self.options.format == "csv"
        usual = Dialect(",", True) if self._is_csv else Dialect("\t", False)
        self._dialect: Dialect = self.layout.dialect if self.layout else usual
        self._needs_quotes = re.compile(rf'["\r\n]|{re.escape(self._dialect.separator)}|^ ')
        self._write = self.streams[0].write
        self._is_first_row = False
        if self._is_csv:
            self._write(encode("\ufeff"))  # without it, Excel reads UTF-8 in the system's code page
        super().start()
        self._is_first_row = not self.has_header

    def wants_header(self) -> bool:
        return self._is_csv and self.layout is None

    def with_texts(self, payload: Row, read: Pair, pair: Pair) -> Row:
        self._follow_quoting(payload)
        return super().with_texts(payload, read, pair)

    def add(self, pair: Pair, payload: Any, values: dict[str, Any]) -> None:
        self._follow_quoting(payload)
        super().add(pair, payload, values)

    def _follow_quoting(self, payload: Any) -> None:
        if isinstance(payload, QuotedRow) and not self._dialect.quoted:  # the input's quotes began late
            self._dialect = replace(self._dialect, quoted=True)

    def cell(self, value: Any) -> str:
        text = as_text(value)
        if self._dialect.quoted:
            return text
        return single_line(text).replace(self._dialect.separator, " ")

    def write_row(self, row: Row) -> None:
        if self._is_first_row:
            self._is_first_row = False
            if _could_be_header(row):
                self.write_row(self.names)
        if not self._dialect.quoted:
            line = self._dialect.separator.join(row)
        elif isinstance(row, QuotedRow) and not self._is_csv:
            line = row.text
        else:
            line = self._dialect.separator.join(map(self._quote, row))
        self._write(encode(line + "\n"))

    def _quote(self, cell: str) -> str:
        if self._is_csv and _FORMULA.match(cell):
            cell = "'" + cell
        return '"' + cell.replace('"', '""') + '"' if self._needs_quotes.search(cell) else cell


def _could_be_header(row: Row) -> bool:
    with suppress(InputError):
        return find_header([row], ReadOptions()) is not None
    return True
