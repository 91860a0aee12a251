"""Joining a workbook's sheets of pairs into one table, without its cover and its notes."""

from collections.abc import Iterator
from itertools import chain, islice

from aligner.errors import InputError
from aligner.formats.corpora.tables.headers import language_key
from aligner.formats.corpora.tables.table import Row, Table, filled, find_header, find_table
from aligner.formats.record import ReadOptions, as_text
from aligner.text.languages.codes import UNDETERMINED, are_related

Sheet = tuple[list[Row], Iterator[Row]]  # its first rows, and all of them


class StrayRow(Row):
    """From a sheet that is not in the languages of the pairs. It is reported as malformed."""


def join_sheets(sheets: list[Sheet], options: ReadOptions, name: str) -> tuple[Table, Iterator[Row]]:
    """The first sheet with a header sets the columns; where none has one, the longest does."""
    sheets = [sheet for sheet in sheets if _wide_rows(sheet[0])] or sheets[:1]
    headers = [find_header(head, options) for head, _ in sheets]
    main = max(range(len(sheets)), key=lambda i: (1, 0) if headers[i] else (0, len(_wide_rows(sheets[i][0]))))
    table = headers[main] or find_table(sheets[main][0], options, name)
    model = sheets[main][0][len(table.top) :]
    parts: list[Iterator[Row]] = []
    for place, ((head, rows), header) in enumerate(zip(sheets, headers, strict=True)):
        if header and (header.sides, header.names) != (table.sides, table.names):
            raise InputError(f"{name} has sheets of pairs with different columns; save each as its own file")
        if header or place == main or _goes_on(head, table, model):
            parts.append(islice(rows, len(header.top) if header else 0, None))
        elif place > main or _is_bilingual(head):  # what is left is a cover
            parts.append(map(StrayRow, rows))
    return table, chain.from_iterable(parts)


def _wide_rows(rows: list[Row]) -> list[Row]:
    return [row for row in rows if filled(row) > 1]


def _goes_on(head: list[Row], table: Table, model: list[Row]) -> bool:
    """Whether a sheet without a header has the table's two languages in the table's two columns."""
    sides = table.sides
    for column, declared in ((sides.source, sides.source_lang), (sides.target, sides.target_lang)):
        expected = _language(model, column), language_key(declared or UNDETERMINED)
        found = _language(head, column)
        if found == UNDETERMINED or not any(are_related(found, language) for language in expected):
            return False
    return True


def _is_bilingual(head: list[Row]) -> bool:
    return len({_language(head, column) for column in range(max(map(len, head)))} - {UNDETERMINED}) > 1


def _language(rows: list[Row], column: int) -> str:
    from aligner.text.languages.detection import detect

    # Joined, since a glossary's words tell little one by one.
    return detect([" ".join(as_text(row[column]) for row in _wide_rows(rows) if column < len(row))])
