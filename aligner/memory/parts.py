"""Which memories there are, and in which languages."""

from collections.abc import Sequence
from sqlite3 import Connection
from typing import NamedTuple

from aligner.errors import NotFoundError
from aligner.text.languages.codes import canonical


class Part(NamedTuple):
    """One memory's segments in one pair of languages, seen in one direction."""

    id: int
    memory: str
    source: str  # canonical
    target: str
    source_code: str  # as the user first gave it
    target_code: str
    size: int  # the number that the next segment gets
    deleted: int = 0
    side: int = 0  # where the source is stored

    @property
    def segments(self) -> int:
        return self.size - self.deleted

    def reversed(self) -> "Part":
        languages = self.target, self.source, self.target_code, self.source_code
        return Part(self.id, self.memory, *languages, self.size, self.deleted, 1 - self.side)


def stored_parts(database: Connection | None, names: Sequence[str] | None = None) -> list[Part]:
    """Of the named memories or of all, each in the direction of its first import."""
    query = "SELECT id, memory, lang0, lang1, code0, code1, size, deleted FROM parts ORDER BY memory, id"
    parts = [Part(*row) for row in database.execute(query)] if database else []
    known = dict.fromkeys(part.memory for part in parts)
    for name in names or ():
        if name not in known:
            choice = f"Choose from: {', '.join(known)}" if known else "None has been imported"
            raise NotFoundError(f"There is no memory named {name[:80]!r}. {choice}")
    return [part for part in parts if names is None or part.memory in names]


def between(parts: Sequence[Part], source: str | None, target: str | None) -> list[Part]:
    """The parts that fit, turned in that direction. None fits any language."""
    source, target = (canonical(code) if code else None for code in (source, target))
    turned = [each for part in parts for each in (part, part.reversed())]
    return [part for part in turned if source in (None, part.source) and target in (None, part.target)]
