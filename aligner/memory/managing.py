"""Listing, exporting and deleting memories, and deleting their entries."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from sqlite3 import Connection

from aligner.errors import InputError, NotFoundError
from aligner.formats import write_corpus
from aligner.formats.streams.writing import refuse_overwriting
from aligner.memory import index
from aligner.memory.database import database_path, reading, writing
from aligner.memory.keys import entry_address
from aligner.memory.parts import Part, between, stored_parts
from aligner.memory.regions import regional_code
from aligner.pair import Pair
from aligner.runtime.paths import StrPath, as_paths

# The order is the reverse of a look-up's preference.
_EXPORT = """
SELECT text{0}, text{1}, regions{0}, regions{1}, date FROM segments WHERE part = ?
ORDER BY iif(date, max(stamp) OVER (PARTITION BY key{0}, date IS NULL), stamp), date, stamp
"""
_DELETE_ENTRY = "DELETE FROM segments WHERE (part, key0, key1) = (?, ?, ?) RETURNING number, text0, text1"


@dataclass(frozen=True, slots=True)
class MemoryInfo:
    name: str
    source_lang: str
    target_lang: str
    segments: int


def list_memories() -> list[MemoryInfo]:
    """A memory is listed once for each pair of languages that it holds."""
    with reading() as database:
        return [
            MemoryInfo(part.memory, part.source, part.target, part.segments)
            for part in stored_parts(database)
        ]


def export_memory(
    name: str,
    paths: StrPath | Sequence[StrPath],
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    format: str | None = None,
) -> int:
    """One pair of languages, oldest first, so that an import of the file prefers the same translations."""
    refuse_overwriting([database_path()], as_paths(paths))
    with reading() as database:
        held = stored_parts(database, [name])
        fitting = between(held, source_lang, target_lang) if source_lang or target_lang else held
        if not database or len(fitting) != 1:
            pairs = ", ".join(f"{part.source} and {part.target}" for part in held)
            raise InputError(f"{name} holds {pairs}: give the two languages to export")
        [part] = fitting
        codes = source_lang or part.source_code, target_lang or part.target_code
        with write_corpus(paths, source_lang=codes[0], target_lang=codes[1], format=format) as writer:
            rows = database.execute(_EXPORT.format(part.side, 1 - part.side), (part.id,))
            for source_text, target_text, source_regions, target_regions, date in rows:
                own_codes = (
                    regional_code(part.source, source_regions, codes[0]),
                    regional_code(part.target, target_regions, codes[1]),
                )
                writer.write(
                    Pair(source_text, target_text),
                    {"date": date and datetime.fromtimestamp(date, UTC)},
                    languages=own_codes if writer.options.format == "tmx" else None,
                )
    return part.segments


def delete_memory(name: str) -> None:
    """In all its languages. Its text is overwritten, and the space is given back."""
    with writing() as database:
        for part in stored_parts(database, [name]):
            _delete_part(database, part)


def delete_entry(name: str, id: str) -> None:
    """`id` is a match's. The entry's text is overwritten, and a memory that is left empty is deleted."""
    with writing() as database:
        parts = {part.id: part for part in stored_parts(database, [name])}
        part_id, *keys = entry_address(id)
        rows = database.execute(_DELETE_ENTRY, (part_id, *keys)).fetchall() if part_id in parts else []
        if not rows:
            raise NotFoundError(f"{name} has no entry {id[:80]!r}; a search gives each entry's id")
        [(number, *texts)], part = rows, parts[part_id]
        for side, text in enumerate(texts):
            index.remove(database, part.id, side, number, text)
        database.execute("UPDATE parts SET deleted = deleted + 1 WHERE id = ?", (part.id,))
        if part.segments == 1:
            _delete_part(database, part)


def _delete_part(database: Connection, part: Part) -> None:
    for table, column in (("postings", "part"), ("segments", "part"), ("parts", "id")):
        database.execute(f"DELETE FROM {table} WHERE {column} = ?", (part.id,))
