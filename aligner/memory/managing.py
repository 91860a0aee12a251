"""Listing, exporting and deleting memories."""

from collections.abc import Sequence
from dataclasses import dataclass

from aligner.errors import InputError
from aligner.formats import write_corpus
from aligner.formats.streams import StrPath
from aligner.memory.database import reading, writing
from aligner.memory.parts import between, stored_parts
from aligner.pair import Pair
from aligner.text.languages import canonical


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
            MemoryInfo(part.memory, part.source, part.target, part.size) for part in stored_parts(database)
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
    source, target = (canonical(code) if code else None for code in (source_lang, target_lang))
    with reading() as database:
        held = stored_parts(database, [name])
        fitting = between(held, source, target) if source or target else held
        if not database or len(fitting) != 1:
            pairs = ", ".join(f"{part.source} and {part.target}" for part in held)
            raise InputError(f"{name} holds {pairs}: give the two languages to export")
        [part] = fitting
        query = f"SELECT text{part.side}, text{1 - part.side} FROM segments WHERE part = ? ORDER BY stamp"
        with write_corpus(
            paths,
            source_lang=source_lang or part.source_code,
            target_lang=target_lang or part.target_code,
            format=format,
        ) as writer:
            for texts in database.execute(query, (part.id,)):
                writer.write(Pair(*texts))
    return part.size


def delete_memory(name: str) -> None:
    """In all its languages. Its text is overwritten, and the space is given back."""
    with writing() as database:
        for part in stored_parts(database, [name]):
            for table, column in (("postings", "part"), ("segments", "part"), ("parts", "id")):
                database.execute(f"DELETE FROM {table} WHERE {column} = ?", (part.id,))
