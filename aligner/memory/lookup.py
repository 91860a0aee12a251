"""Exact and fuzzy look-up."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple

from aligner.errors import InputError
from aligner.memory import index
from aligner.memory.database import reading
from aligner.memory.keys import key
from aligner.memory.parts import Part, between, stored_parts
from aligner.memory.similarity import BEST_FUZZY_SCORE, similarity, wording
from aligner.text.languages import canonical

DEFAULT_MIN_SCORE = 0.7
DEFAULT_MATCHES, MAX_MATCHES = 3, 50

# Bounds the time where very many segments hold the same words, as in a script compared letter by letter.
_MOST_SCORED = 2000

Choice = bool | str | Sequence[str]  # all memories, none, or some by name


@dataclass(frozen=True, slots=True)
class Match:
    source: str
    target: str
    score: float
    memory: str


class _Found(NamedTuple):
    score: float
    stamp: int
    source: str
    target: str
    memory: str


@dataclass(frozen=True)
class Lookup:
    """Some memories, in the directions wanted. Matches come best first, and then newest first."""

    database: Connection
    parts: list[Part]

    def from_language(self, source: str) -> "Lookup":
        return Lookup(self.database, [part for part in self.parts if part.source == source])

    def exact(self, text: str, limit: int = 1) -> list[Match]:
        return _best(self._exact(text), limit)

    def search(self, text: str, limit: int, min_score: float = DEFAULT_MIN_SCORE) -> list[Match]:
        """Exact matches too. Segments are scored in the order of their bounds, until none can get in."""
        found, wanted = self._exact(text), wording(text)
        if not limit or not 0 < len(wanted.words) <= index.MOST_WORDS or min_score > BEST_FUZZY_SCORE:
            return _best(found, limit)
        for part in self.parts:
            for bound, number in index.candidates(self.database, part, wanted.stems, min_score, _MOST_SCORED):
                if len(found) >= limit and bound < found[-1].score + 1e-6:
                    break
                [(stamp, source, target)] = self._select(part, "number = ?", number)
                score = round(min(similarity(wanted, wording(source)), BEST_FUZZY_SCORE), 6)
                if score >= min_score:
                    found = _ranked([*found, _Found(score, stamp, source, target, part.memory)])[:limit]
        return _best(found, limit)

    def _exact(self, text: str) -> list[_Found]:
        wanted = key(text)
        return _ranked(
            [
                _Found(1.0, stamp, source, target, part.memory)
                for part in self.parts
                for stamp, source, target in self._select(part, f"key{part.side} = ?", wanted)
            ]
        )

    def _select(self, part: Part, condition: str, value: int) -> list[tuple[int, str, str]]:
        columns = f"stamp, text{part.side}, text{1 - part.side}"
        query = f"SELECT {columns} FROM segments WHERE part = ? AND {condition}"
        return self.database.execute(query, (part.id, value)).fetchall()


@contextmanager
def looking_up(memory: Choice, source: str | None, target: str | None) -> Iterator[Lookup | None]:
    """Between canonical languages, where None is any. Gives None if no chosen memory has them."""
    if memory is False:
        yield None
        return
    names = None if memory is True else [memory] if isinstance(memory, str) else memory
    with reading() as database:
        parts = between(stored_parts(database, names), source, target)
        yield Lookup(database, parts) if database and parts else None


def search(
    text: str,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    memory: Choice = True,
    limit: int = DEFAULT_MATCHES,
    min_score: float = DEFAULT_MIN_SCORE,
) -> list[Match]:
    """The stored segments most like a text. With a language left out, every language is searched."""
    if not 1 <= limit <= MAX_MATCHES or not 0 <= min_score <= 1:
        raise InputError(f"limit must be from 1 to {MAX_MATCHES}, and min_score from 0 to 1")
    source, target = (canonical(code) if code else None for code in (source_lang, target_lang))
    with looking_up(memory, source, target) as lookup:
        return lookup.search(text, limit, min_score) if lookup else []


def _ranked(found: list[_Found]) -> list[_Found]:
    """A pair that is found twice counts once."""
    distinct: dict[tuple[str, str], _Found] = {}
    for each in sorted(found, reverse=True):
        distinct.setdefault((each.source, each.target), each)
    return list(distinct.values())


def _best(found: list[_Found], limit: int) -> list[Match]:
    return [Match(each.source, each.target, round(each.score, 4), each.memory) for each in found[:limit]]
