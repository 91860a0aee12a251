"""Look-up: exact, near and fuzzy matches, and the segments that hold a phrase."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from aligner.errors import InputError
from aligner.memory import index, regions
from aligner.memory.concordance import holders
from aligner.memory.database import reading
from aligner.memory.keys import entry_id, key, shape_key
from aligner.memory.near_matches import adapted
from aligner.memory.parts import Part, between, stored_parts
from aligner.memory.similarity import BEST_FUZZY_SCORE, Wording, similarity, wording
from aligner.text.languages.codes import region_of

DEFAULT_MIN_SCORE = 0.7
DEFAULT_MATCHES, MAX_MATCHES = 3, 50
DEFAULT_CONCORDANCE, MAX_CONCORDANCE = 20, 1000

# Bounds the time where very many segments hold the same words, as in a script compared letter by letter.
_MOST_SCORED = 2000
_MOST_OF_ONE_SHAPE = 50  # a memory may hold `Item 1` to `Item 100000`

Choice = bool | str | Sequence[str]  # all memories, none, or some by name


@dataclass(frozen=True, slots=True)
class Match:
    source: str
    target: str
    score: float
    memory: str
    id: str = field(default="", compare=False)  # of the entry, for deleting it


class _Found(NamedTuple):
    score: float
    region_fit: int
    stamp: int  # rises with each pair that is imported
    date: int | None
    source: str
    target: str
    memory: str
    id: str

    @property
    def fit(self) -> tuple[float, int]:
        return self.score, self.region_fit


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

    def near(self, text: str, source_lang: str, target_lang: str) -> tuple[Match, str] | None:
        """The best entry that differs only in figures, variables, case or end, and its target put right."""
        if not any(map(str.isalpha, text)):
            return None
        newest = f"ORDER BY rowid DESC LIMIT {_MOST_OF_ONE_SHAPE}"
        shape, wanted = shape_key(text), wording(text)
        found = [
            _scored(each, wanted)
            for part in self.parts
            for each in self._select(part, f"shape{part.side} = ? {newest}", shape)
        ]
        for match in _best(_ranked(found), len(found)):
            if target := adapted(text, match.source, match.target, source_lang, target_lang):
                return match, target
        return None

    def concordance(self, phrase: str, limit: int) -> list[Match]:
        """On either side. A part that is wanted in both directions is shown in one."""
        found = [
            segment._replace(score=share)
            for part in {part.id: part for part in reversed(self.parts)}.values()
            for side in (part, part.reversed())
            for share, number in islice(holders(self.database, side, phrase), limit)
            for segment in self._select(part, "number = ?", number)
        ]
        return _best(_ranked(found), limit)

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
                if (segment := _scored(segment, wanted)).score >= min_score:
                    found = _ranked([*found, segment])[:limit]
        return _best(found, limit)

    def _exact(self, text: str) -> list[_Found]:
        wanted = key(text)
        return _ranked(
            [each for part in self.parts for each in self._select(part, f"key{part.side} = ?", wanted)]
        )

    def _select(self, part: Part, condition: str, value: int) -> list[_Found]:
        columns = f"regions{1 - part.side}, stamp, date, text{part.side}, text{1 - part.side}"
        query = f"SELECT {columns}, key0, key1 FROM segments WHERE part = ? AND {condition}"
        found = []
        for listed, stamp, date, source, target, *keys in self.database.execute(query, (part.id, value)):
            fit, id = regions.fit(listed, self.region), entry_id(part.id, *keys)
            found.append(_Found(1.0, fit, stamp, date, source, target, part.memory, id))
        return found


@contextmanager
def looking_up(memory: Choice, source_lang: str | None, target_lang: str | None) -> Iterator[Lookup | None]:
    """A language of None is any. Gives None if no chosen memory has the languages."""
    if memory is False:
        yield None
        return
    names = None if memory is True else [memory] if isinstance(memory, str) else memory
    with reading() as database:
        parts = between(stored_parts(database, names), source_lang, target_lang)
        yield Lookup(database, parts, target_lang and region_of(target_lang)) if database and parts else None


def search(
    text: str,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    memory: Choice = True,
    limit: int | None = None,
    min_score: float = DEFAULT_MIN_SCORE,
    concordance: bool = False,
) -> list[Match]:
    """The stored segments most like a text. With a language left out, every language is searched.

    `concordance` gives those that hold the text on either side, whatever their score, the shortest first.
    """
    usual, most = (DEFAULT_CONCORDANCE, MAX_CONCORDANCE) if concordance else (DEFAULT_MATCHES, MAX_MATCHES)
    limit = usual if limit is None else limit
    if not 1 <= limit <= most or not 0 <= min_score <= 1:
        raise InputError(f"limit must be from 1 to {most}, and min_score from 0 to 1")
    with looking_up(memory, source_lang, target_lang) as lookup:
        if lookup is None:
            return []
        return lookup.concordance(text, limit) if concordance else lookup.search(text, limit, min_score)


def _scored(segment: _Found, wanted: Wording) -> _Found:
    score = min(similarity(wanted, wording(segment.source)), BEST_FUZZY_SCORE)
    return segment._replace(score=round(score, 6))


def _ranked(found: list[_Found]) -> list[_Found]:
    """A pair that is found twice counts once.

    The last import wins. But translations with dates all count as imported with the last of them, so that
    their dates decide among them.
    """
    last_dated = {each.fit: each.stamp for each in sorted(found, key=lambda each: each.stamp) if each.date}

    def rank(each: _Found) -> tuple[float, ...]:
        imported = last_dated[each.fit] if each.date else each.stamp
        return *each.fit, imported, each.date or 0, each.stamp

    distinct: dict[tuple[str, str], _Found] = {}
    for each in sorted(found, key=rank, reverse=True):
        distinct.setdefault((each.source, each.target), each)
    return list(distinct.values())


def _best(found: list[_Found], limit: int) -> list[Match]:
    return [
        Match(each.source, each.target, round(each.score, 4), each.memory, each.id) for each in found[:limit]
    ]
