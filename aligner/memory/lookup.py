"""Exact and fuzzy look-up."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from sqlite3 import Connection
from typing import NamedTuple

from aligner.errors import InputError
from aligner.memory import index, regions
from aligner.memory.database import reading
from aligner.memory.keys import key
from aligner.memory.parts import Part, between, stored_parts
from aligner.memory.similarity import BEST_FUZZY_SCORE, similarity, wording
from aligner.text.languages.codes import canonical, region_of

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
    region_fit: int
    stamp: int  # rises with each pair that is imported
    date: int | None
    source: str
    target: str
    memory: str


@dataclass(frozen=True)
class Lookup:
    """Some memories, in the directions wanted. Of equal matches, the wanted region's newest comes first."""

    database: Connection
    parts: list[Part]
    region: str | None = None  # of the target language

    def from_language(self, source: str) -> "Lookup":
        return replace(self, parts=[part for part in self.parts if part.source == source])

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
                [segment] = self._select(part, "number = ?", number)
                score = round(min(similarity(wanted, wording(segment.source)), BEST_FUZZY_SCORE), 6)
                if score >= min_score:
                    found = _ranked([*found, segment._replace(score=score)])[:limit]
        return _best(found, limit)

    def _exact(self, text: str) -> list[_Found]:
        wanted = key(text)
        return _ranked(
            [each for part in self.parts for each in self._select(part, f"key{part.side} = ?", wanted)]
        )

    def _select(self, part: Part, condition: str, value: int) -> list[_Found]:
        columns = f"regions{1 - part.side}, stamp, date, text{part.side}, text{1 - part.side}"
        query = f"SELECT {columns} FROM segments WHERE part = ? AND {condition}"
        return [
            _Found(1.0, regions.fit(listed, self.region), stamp, date, source, target, part.memory)
            for listed, stamp, date, source, target in self.database.execute(query, (part.id, value))
        ]


@contextmanager
def looking_up(memory: Choice, source_lang: str | None, target_lang: str | None) -> Iterator[Lookup | None]:
    """A language of None is any. Gives None if no chosen memory has the languages."""
    source, target = (canonical(code) if code else None for code in (source_lang, target_lang))
    if memory is False:
        yield None
        return
    names = None if memory is True else [memory] if isinstance(memory, str) else memory
    with reading() as database:
        parts = between(stored_parts(database, names), source, target)
        yield Lookup(database, parts, target_lang and region_of(target_lang)) if database and parts else None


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
    with looking_up(memory, source_lang, target_lang) as lookup:
        return lookup.search(text, limit, min_score) if lookup else []


def _ranked(found: list[_Found]) -> list[_Found]:
    """A pair that is found twice counts once.

    The last import wins. But translations with dates all count as imported with the last of them, so that
    their dates decide among them.
    """
    last_dated = {each[:2]: each.stamp for each in sorted(found, key=lambda each: each.stamp) if each.date}

    def rank(each: _Found) -> tuple[float, ...]:
        imported = last_dated[each[:2]] if each.date else each.stamp
        return each.score, each.region_fit, imported, each.date or 0, each.stamp

    distinct: dict[tuple[str, str], _Found] = {}
    for each in sorted(found, key=rank, reverse=True):
        distinct.setdefault((each.source, each.target), each)
    return list(distinct.values())


def _best(found: list[_Found], limit: int) -> list[Match]:
    return [Match(each.source, each.target, round(each.score, 4), each.memory) for each in found[:limit]]
