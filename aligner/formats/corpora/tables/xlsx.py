"""Excel workbooks. Values are kept; styles and formulas are not."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from functools import cache
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.writer.excel import ExcelWriter

from aligner.errors import AlignerError, InputError, LimitError
from aligner.formats.corpora.tables.sheets import StrayRow, join_sheets
from aligner.formats.corpora.tables.table import SAMPLE_ROWS, Row, TableWriter, read_records
from aligner.formats.record import Corpus, ReadOptions, as_text, peek
from aligner.formats.streams.archive import refuse_entities_in_parts
from aligner.formats.streams.reading import open_bytes
from aligner.runtime.paths import StrPath, display_name

MAX_SHEET_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767

# Excel spells a character that XML cannot hold as _x000B_, and protects text that looks like that.
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_FIXED_TIME = (1980, 1, 1, 0, 0, 0)


@contextmanager
def read(paths: Sequence[StrPath], format: str, options: ReadOptions) -> Iterator[Corpus]:
    name = display_name(paths[0])
    with ExitStack() as stack:
        file = stack.enter_context(TemporaryFile())  # a zip archive needs seeking, which pipes lack
        with open_bytes(paths[0]) as (stream, _):
            shutil.copyfileobj(stream, file)

        @cache
        def workbook(data_only: bool) -> Any:
            return stack.enter_context(closing(load_workbook(file, read_only=True, data_only=data_only)))

        with _naming_damage(name):
            refuse_entities_in_parts(file, name)
            titles = [sheet.title for sheet in workbook(False).worksheets if sheet.sheet_state == "visible"]
        sheets = [peek(_rows(workbook, title, name), SAMPLE_ROWS) for title in titles]
        table, rows = join_sheets(sheets, options, name)
        records = read_records(rows, table, lambda row: isinstance(row, StrayRow))
        yield Corpus(format, records, table.sides.source_lang, table.sides.target_lang, table)


def _rows(workbook: Any, title: str, name: str) -> Iterator[Row]:
    """A formula gives its stored result, or its own text where it was never calculated."""

    def sheet_rows(data_only: bool) -> Iterator[tuple[int, Any]]:
        sheet = workbook(data_only)[title]
        sheet.reset_dimensions()  # some programs state a wrong size, which would cut the sheet short
        yield from enumerate(sheet.iter_rows())

    results = sheet_rows(True)
    with _naming_damage(name):
        for number, cells in sheet_rows(False):
            row = [cell.value for cell in cells]
            if any(cell.data_type == "f" for cell in cells):
                stored = next(found for index, found in results if index == number)
                row = [
                    getattr(value, "text", value) if result.value is None else result.value
                    for value, result in zip(row, stored, strict=True)
                ]
            while row and row[-1] is None:
                row.pop()
            yield [_ESCAPE.sub(lambda m: chr(int(m[1], 16)), v) if isinstance(v, str) else v for v in row]


@contextmanager
def _naming_damage(name: str) -> Iterator[None]:
    try:
        yield
    except AlignerError:
        raise
    except Exception as error:  # openpyxl raises all kinds of errors on a damaged file
        raise InputError(f"{name} is not a readable XLSX file: {error}") from error


class _UndatedZip(ZipFile):
    """Gives the same bytes whenever it is written."""

    def open(
        self, name: Any, mode: Any = "r", pwd: bytes | None = None, *, force_zip64: bool = False
    ) -> IO[bytes]:
        if isinstance(name, ZipInfo):
            name.date_time = _FIXED_TIME
        return super().open(name, mode, pwd, force_zip64=force_zip64)


class XlsxWriter(TableWriter):
    def start(self) -> None:
        self._workbook = Workbook(write_only=True)
        self._add_sheet()
        super().start()

    def _add_sheet(self) -> None:
        number = len(self._workbook.worksheets) + 1
        self._sheet = self._workbook.create_sheet("pairs" if number == 1 else f"pairs {number}")
        self._rows = 0

    def cell(self, value: Any) -> Any:
        return value if isinstance(value, int | float) else as_text(value)

    def write_row(self, row: Row) -> None:
        if self._rows == MAX_SHEET_ROWS:
            self._add_sheet()
            for header in self.top[-1:]:
                self.write_row(header)
        self._sheet.append([self._text_cell(value) if isinstance(value, str) else value for value in row])
        self._rows += 1

    def _text_cell(self, text: str) -> Any:
        if not text:
            return None
        text = _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
        if len(text) > MAX_CELL_CHARACTERS:
            raise LimitError(
                f"an XLSX cell holds {MAX_CELL_CHARACTERS} characters, and {text[:40]!r}... has {len(text)}; "
                "write another format"
            )
        cell = WriteOnlyCell(self._sheet, text)
        cell.data_type = "s"  # or `=1+1` would be a formula
        return cell

    def finish(self) -> None:
        properties = self._workbook.properties
        properties.created = properties.modified = datetime(*_FIXED_TIME)
        with TemporaryFile() as file:
            ExcelWriter(self._workbook, _UndatedZip(file, "w", ZIP_DEFLATED)).save()
            file.seek(0)
            shutil.copyfileobj(file, self.streams[0])

    def release(self) -> None:
        sheets: Any = self._workbook.worksheets
        for sheet in sheets:
            if not sheet.closed:
                sheet.close()
