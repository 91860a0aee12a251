"""A job's review, in an SQLite file beside its alignment, which is never changed.

An edit writes its own rows and the order of all rows, at four bytes a row.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from struct import pack, unpack

from pydantic import TypeAdapter

from aligner.alignment.results import Alignment
from aligner.errors import ConflictError, InputError
from aligner.review.merging import with_rows
from aligner.review.rows import Row, Splice, rows_of, sentence_ids
from aligner.runtime.writing import written_whole

FORMAT = 1
FILE_NAME = "review.sqlite"
_ORIGINAL = "alignment.json"

_ALIGNMENT, _ROW = TypeAdapter(Alignment), TypeAdapter(Row)


def save_original(folder: Path, alignment: Alignment) -> None:
    with written_whole(folder / _ORIGINAL) as file:
        file.write(json.dumps(asdict(alignment)).encode())


def reviewed_alignment(folder: Path) -> Alignment:
    """The job's alignment, with the edits if there are any."""
    original = _original(folder)
    if not (folder / FILE_NAME).exists():
        return original
    revision, rows = load_rows(folder)
    return with_rows(original, rows) if revision else original


def load_rows(folder: Path) -> tuple[int, list[Row]]:
    """The revision, which counts the edits, and the rows."""
    with _transaction(folder) as database:
        revision, order = _state(database)
        bodies = dict(database.execute("SELECT key, body FROM rows"))
    return revision, [_parsed(bodies[key]) for key in order]


def save_edit(folder: Path, revision: int, splices: Sequence[Splice]) -> int:
    """Apply all the splices to that revision, or none. Returns the new revision."""
    with _transaction(folder) as database:
        current, order = _state(database)
        check_revision(revision, current)
        if not splices:
            return current
        _check_ranges(splices, len(order))
        for splice in reversed(splices):
            span = slice(splice.start, splice.start + splice.count)
            if sentence_ids(_take(database, order[span])) != sentence_ids(splice.rows):
                raise InputError("a splice must hold the same sentences as the rows that it replaces")
            order[span] = _insert(database, [row.without_stale_scores() for row in splice.rows])
        database.execute("UPDATE state SET revision = ?, row_order = ?", (current + 1, _packed(order)))
    return current + 1


def check_revision(seen: int, current: int) -> None:
    if seen != current:
        raise ConflictError("The review was changed elsewhere; load it again")


def _original(folder: Path) -> Alignment:
    return _ALIGNMENT.validate_python(json.loads((folder / _ORIGINAL).read_bytes()))


def _check_ranges(splices: Sequence[Splice], length: int) -> None:
    edges = [edge for splice in splices for edge in (splice.start, splice.start + splice.count)]
    if any(earlier > later for earlier, later in pairwise([*edges, length])):
        raise InputError(f"splices must be in order, apart, and within the {length} rows")


@contextmanager
def _transaction(folder: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(folder / FILE_NAME, timeout=60)) as database, database:
        database.execute("BEGIN IMMEDIATE")
        [(found,)] = database.execute("PRAGMA user_version")
        if found > FORMAT:
            raise ConflictError(f"The review has format {found}, from a later version; upgrade")
        if not found:
            _create(database, rows_of(_original(folder)))
        yield database


def _create(database: sqlite3.Connection, rows: Sequence[Row]) -> None:
    database.execute("CREATE TABLE rows (key INTEGER PRIMARY KEY, body TEXT NOT NULL)")
    database.execute("CREATE TABLE state (revision INTEGER NOT NULL, row_order BLOB NOT NULL)")
    database.execute("INSERT INTO state VALUES (0, ?)", (_packed(_insert(database, rows)),))
    database.execute(f"PRAGMA user_version = {FORMAT}")


def _state(database: sqlite3.Connection) -> tuple[int, list[int]]:
    [(revision, order)] = database.execute("SELECT revision, row_order FROM state")
    return revision, list(unpack(f"<{len(order) // 4}I", order))


def _packed(order: Sequence[int]) -> bytes:
    return pack(f"<{len(order)}I", *order)


def _insert(database: sqlite3.Connection, rows: Sequence[Row]) -> list[int]:
    statement = "INSERT INTO rows (body) VALUES (?) RETURNING key"
    return [key for row in rows for (key,) in database.execute(statement, (json.dumps(asdict(row)),))]


def _take(database: sqlite3.Connection, keys: Sequence[int]) -> list[Row]:
    statement = "DELETE FROM rows WHERE key = ? RETURNING body"
    return [_parsed(body) for key in keys for (body,) in database.execute(statement, (key,))]


def _parsed(body: str) -> Row:
    # pydantic's own JSON parser refuses the lone surrogates that a damaged document may hold.
    return _ROW.validate_python(json.loads(body))
