"""The SQLite file that holds every memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from aligner.errors import AlignerError
from aligner.memory.keys import shape_key
from aligner.memory.regions import stored_region
from aligner.runtime.settings import current_settings

# Covers the tables, and how keys and stems are made.
FORMAT = 2

# A part is one memory's segments in one pair of languages. Its sides, 0 and 1, serve both directions.
# A new file is made in format 1 and then migrated, so that old and new files cannot differ.
_FORMAT_1 = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE parts (
    id INTEGER PRIMARY KEY, memory TEXT, lang0 TEXT, lang1 TEXT, code0 TEXT, code1 TEXT,
    size INTEGER DEFAULT 0, last_stamp INTEGER DEFAULT 0
);
CREATE TABLE segments (
    part INTEGER, number INTEGER, stamp INTEGER, key0 INTEGER, key1 INTEGER, text0 TEXT, text1 TEXT,
    PRIMARY KEY (part, number), UNIQUE (part, key0, key1)
);
CREATE INDEX segments_by_key1 ON segments (part, key1);
CREATE TABLE postings (
    part INTEGER, side INTEGER, term TEXT, block INTEGER, data BLOB, PRIMARY KEY (part, side, term, block)
);
PRAGMA user_version = 1;
COMMIT;
"""
# A segment gains its date, in seconds, and for each side the regions that it was imported under and
# the key of its shape. A part counts the segments that were deleted, whose numbers are not used again.
_FORMAT_2 = """
BEGIN;
ALTER TABLE segments ADD COLUMN date INTEGER;
ALTER TABLE segments ADD COLUMN regions0 TEXT;
ALTER TABLE segments ADD COLUMN regions1 TEXT;
ALTER TABLE segments ADD COLUMN shape0 INTEGER;
ALTER TABLE segments ADD COLUMN shape1 INTEGER;
ALTER TABLE parts ADD COLUMN deleted INTEGER DEFAULT 0;
UPDATE segments SET shape0 = shape(text0), shape1 = shape(text1),
    (regions0, regions1) = (SELECT region(code0), region(code1) FROM parts WHERE id = part);
CREATE INDEX segments_by_shape0 ON segments (part, shape0);
CREATE INDEX segments_by_shape1 ON segments (part, shape1);
PRAGMA user_version = 2;
COMMIT;
"""
_PRIVATE = 0o600


def database_path() -> Path:
    return current_settings().home / "memories.sqlite3"


@contextmanager
def reading() -> Iterator[sqlite3.Connection | None]:
    """A snapshot, which no import blocks or changes. None while nothing was ever stored."""
    path = database_path()
    if not path.exists():
        yield None
        return
    with _connected(path) as database:
        if 0 < _format(database) < FORMAT:
            with writing():
                pass
        database.execute("PRAGMA mmap_size = 2000000000")
        database.execute("BEGIN")
        yield database if _format(database) == FORMAT else None


@contextmanager
def writing() -> Iterator[sqlite3.Connection]:
    """One transaction, after any other writer's."""
    path = database_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError):
        path.touch(_PRIVATE, exist_ok=False)
    with FileLock(f"{path}.lock"), _connected(path) as database:
        database.executescript("PRAGMA secure_delete = ON; PRAGMA cache_size = -64000")
        _migrate(database, path)
        database.execute("BEGIN IMMEDIATE")
        yield database
        database.execute("COMMIT")
        database.execute("PRAGMA wal_checkpoint(TRUNCATE)")  # or deleted text would linger in the log


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            yield database
    except sqlite3.DatabaseError as error:
        raise AlignerError(f"cannot use {path.name} in ALIGNER_HOME: {error}") from error


def _migrate(database: sqlite3.Connection, path: Path) -> None:
    for script in (_FORMAT_1, _FORMAT_2)[_format(database) :]:
        for file in path.parent.glob(f"{path.name}*"):  # SQLite's log holds text too
            file.chmod(_PRIVATE)
        database.create_function("region", 1, stored_region, deterministic=True)
        database.create_function("shape", 1, shape_key, deterministic=True)
        database.executescript(script)


def _format(database: sqlite3.Connection) -> int:
    """0 for a file that has no tables yet."""
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise AlignerError(
            "the translation memories in ALIGNER_HOME are from a later version of bitext-aligner: "
            "upgrade, or translate with the memory off"
        )
    return version
