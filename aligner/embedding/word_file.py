"""The file behind the word table: bytes by hash, for any number of threads and processes."""

import logging
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

log = logging.getLogger(__name__)

_KEYS_IN_A_QUERY = 900
_LOCK_PATIENCE_SECONDS = 30
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_SCHEMA = """
    PRAGMA page_size = 16384;
    CREATE TABLE IF NOT EXISTS words (arrival INTEGER PRIMARY KEY, key INTEGER UNIQUE, value BLOB);
"""
_BYTES_IN_USE = """
    SELECT (page_count - freelist_count) * page_size
    FROM pragma_page_count, pragma_freelist_count, pragma_page_size
"""
_DROP_OLDEST_EIGHTH = """
    DELETE FROM words WHERE arrival <= (SELECT min(arrival) + (max(arrival) - min(arrival)) / 8 FROM words)
"""


class WordFile:
    """It only saves work, so a file that cannot be read or written costs time and nothing else.

    When it is full, the oldest words go. Those that are still in use come back at the cost of one embedding.
    """

    def __init__(self, path: Path, max_bytes: int) -> None:
        self._path, self._max_bytes = path, max_bytes

    def read(self, keys: Sequence[int]) -> dict[int, bytes]:
        found: dict[int, bytes] = {}

        def select(database: sqlite3.Connection) -> None:
            for start in range(0, len(keys), _KEYS_IN_A_QUERY):
                some = keys[start : start + _KEYS_IN_A_QUERY]
                marks = ",".join("?" * len(some))
                found.update(database.execute(f"SELECT key, value FROM words WHERE key IN ({marks})", some))

        self._attempt(select)
        return found

    def write(self, values: Mapping[int, bytes]) -> None:
        def insert(database: sqlite3.Connection) -> None:
            # In the order of their hashes, the rows do not show in which order the words stood.
            database.executemany("INSERT OR IGNORE INTO words VALUES (NULL, ?, ?)", sorted(values.items()))
            while database.execute(_BYTES_IN_USE).fetchone()[0] > self._max_bytes:
                if not database.execute(_DROP_OLDEST_EIGHTH).rowcount:
                    break

        self._attempt(insert)

    def _attempt(self, transaction: Callable[[sqlite3.Connection], None]) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # Opening and closing a file that exists would release this process's locks on it.
            with suppress(FileExistsError):
                self._path.touch(mode=0o600, exist_ok=False)
            with closing(sqlite3.connect(self._path, _LOCK_PATIENCE_SECONDS)) as database, database:
                database.executescript(_SCHEMA)
                transaction(database)
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", None) in _DAMAGED:
                with suppress(OSError):
                    self._path.unlink()
            else:
                _warn_once(f"Word vectors cannot be kept in {self._path}, so fast is slower: {error}")


@cache
def _warn_once(message: str) -> None:
    log.warning("%s", message)
