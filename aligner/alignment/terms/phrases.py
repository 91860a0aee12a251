"""The words and phrases of one pair that translate each other, as phrase-based translation extracts them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex

from aligner.alignment.terms.function_words import FunctionWords, Role
from aligner.alignment.terms.units import Units

_MIN_COSINE = 0.3
_MIN_SHARE = 0.7  # of its partner's best cosine, for a word that joins its neighbour's link
_MOST_WORDS, _MOST_TOKENS = 5, 10
_JOINING_GAP = regex.compile(r"\s*(?:\p{L}{1,2}['’])?")
_HAN_OR_KATAKANA = regex.compile(r"[\p{Han}\p{Katakana}ー]")

Link = tuple[int, int]
Stretch = tuple[int, int]  # a side's first and last unit


class Phrase(NamedTuple):
    source: str
    target: str
    stretches: tuple[Stretch, Stretch]
    is_compound: bool  # it has several linked words on both sides
    is_widened: bool  # it has a neighbour that is linked to nothing, which only the whole corpus can confirm

    def holds(self, other: "Phrase") -> bool:
        sides = zip(self.stretches, other.stretches, strict=True)
        return self != other and all(ours[0] <= theirs[0] and theirs[1] <= ours[1] for ours, theirs in sides)


class Side:
    def __init__(self, units: Units, function_words: FunctionWords) -> None:
        self.units = units
        self._roles = [
            Role.CONTENT if not unit.is_word and _HAN_OR_KATAKANA.match(word) else function_words.role(word)
            for word, unit in zip(units.words(), units.units, strict=True)
        ]
        self.is_content = [role is Role.CONTENT for role in self._roles]
        gaps = map(units.gap_after, range(len(units.units) - 1))
        self._is_joined = [bool(_JOINING_GAP.fullmatch(gap)) for gap in gaps]

    def is_phrase(self, first: int, last: int, allowed: set[int]) -> bool:
        """No punctuation, figure or conjunction divides it, and its content words are all allowed."""
        most = _MOST_WORDS if self.units.units[first].is_word else _MOST_TOKENS
        return (
            last - first < most
            and all(self._is_joined[first:last])
            and all(unit in allowed or self._roles[unit] is Role.JOINING for unit in range(first, last + 1))
        )

    def widenings(self, first: int, last: int, linked: set[int]) -> Iterator[Stretch]:
        """With the next content word on either side, where that is linked to nothing."""
        for outwards in (range(first - 1, -1, -1), range(last + 1, len(self.is_content))):
            unit = next((each for each in outwards if self.is_content[each]), None)
            if unit is not None and unit not in linked:
                wider = min(first, unit), max(last, unit)
                if self.is_phrase(*wider, linked | {unit}):
                    yield wider


def phrases(source: Side, target: Side) -> Iterator[Phrase]:
    """Each begins and ends with a content word, and no word in it is linked to one outside."""
    links = _links(source, target)
    rows, columns = {row for row, _ in links}, {column for _, column in links}
    for ours, theirs, is_compound in _closed_stretches(source, target, links):
        widened = [
            *((wider, theirs) for wider in source.widenings(*ours, rows)),
            *((ours, wider) for wider in target.widenings(*theirs, columns)),
        ]
        for stretches in [(ours, theirs), *widened]:
            texts = source.units.phrase(*stretches[0]), target.units.phrase(*stretches[1])
            yield Phrase(*texts, stretches, is_compound, stretches in widened)


def _closed_stretches(
    source: Side, target: Side, links: set[Link]
) -> Iterator[tuple[Stretch, Stretch, bool]]:
    linked = {row for row, _ in links}
    rows = sorted(linked)
    for place, first in enumerate(rows):
        for last in rows[place:]:
            if not source.is_phrase(first, last, linked):
                break
            columns = {column for row, column in links if first <= row <= last}
            start, end = min(columns), max(columns)
            is_closed = all(first <= row <= last for row, column in links if start <= column <= end)
            if is_closed and target.is_phrase(start, end, columns):
                yield (first, last), (start, end), first < last and start < end


def _links(source: Side, target: Side) -> set[Link]:
    """Content words that are each other's closest, and their neighbours that are closest to the same word."""
    cosines = source.units.vectors @ target.units.vectors.T
    if not cosines.size:
        return set()
    forward, backward = (
        {
            (row, column)
            for row, column in closest
            if source.is_content[row] and target.is_content[column] and cosines[row, column] >= _MIN_COSINE
        }
        for closest in (
            enumerate(cosines.argmax(axis=1).tolist()),
            ((row, column) for column, row in enumerate(cosines.argmax(axis=0).tolist())),
        )
    )
    links = forward & backward
    floors = _MIN_SHARE * np.maximum(cosines.max(axis=1, keepdims=True), cosines.max(axis=0, keepdims=True))
    others = {link for link in forward ^ backward if cosines[link] >= floors[link]}
    while grown := {link for link in others - links if not links.isdisjoint(_neighbours(*link))}:
        links |= grown
    return links


def _neighbours(row: int, column: int) -> list[Link]:
    return [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
