"""Headings, clause numbers, links and codes as hints, trusted as far as these two documents bear them out."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from aligner.alignment.document import Place
from aligner.alignment.search.lattice import Lattice, Spans
from aligner.arrays import Floats, Ints

Places = Sequence[Place]

PRIOR_LINKS = 4
_BITS = 64  # marks that are this many apart share a bit, and are too far apart to be confused
_BY_CHANCE = 0.15  # how often a wrong link among the candidates has a mark on both sides


def heading_bonus(links: Lattice, weight: Floats, source: Places, target: Places) -> Floats:
    """Log-odds for each link, from how often a heading goes with a heading in a first alignment."""
    flags = [np.array([place.block.kind == "heading" for place in side]) for side in (source, target)]
    if not all(side.any() for side in flags):
        return np.zeros(len(links), np.float32)
    rates = [(side.sum() + 0.5) / (len(side) + 1) for side in flags]
    kind = 2 * (links.source.total(flags[0]) > 0) + (links.target.total(flags[1]) > 0)
    return together_bonus(kind, weight, rates)


def together_bonus(kind: Ints, weight: Floats, rates: Sequence[float]) -> Floats:
    """From whether the links' sides have a trait together more often than by chance.

    A link's `kind` is 2 if its source has the trait, plus 1 if its target has; `rates` are the two sides'.
    """
    by_chance = np.outer([1 - rates[0], rates[0]], [1 - rates[1], rates[1]]).ravel()
    seen = np.bincount(kind, weight, 4) + PRIOR_LINKS * by_chance
    bonus: Floats = np.log(seen / seen.sum() / by_chance)[kind]
    return bonus


def mark_bonus(links: Lattice, weight: Floats, source: Places, target: Places) -> Floats:
    """Log-odds for each link, from the marks that both of its sides have and those that one lacks."""
    bonus = np.zeros(len(links), np.float32)
    for marks_of in (_number, _codes, _row):
        marks = [[list(marks_of(place)) for place in side] for side in (source, target)]
        counts = [Counter(mark for own in side for mark in own) for side in marks]
        # A mark that the other document has nowhere says nothing about where its sentence belongs.
        shared = [mark for mark in counts[0] if mark in counts[1]]
        if not shared:
            continue
        bits = {mark: 1 << number % _BITS for number, mark in enumerate(shared)}
        masks = [
            np.array([sum({bits.get(mark, 0) for mark in own}) for own in side], np.uint64) for side in marks
        ]
        first, second = _union(masks[0], links.source), _union(masks[1], links.target)
        both, one = np.bitwise_count(first & second), np.bitwise_count(first ^ second) / 2
        rate = (weight @ both + PRIOR_LINKS * _BY_CHANCE) / (weight @ (both + one) + PRIOR_LINKS)
        if rate > _BY_CHANCE:
            # Many codes in one sentence are not that many witnesses.
            bonus += np.minimum(both, 2) * np.log(rate / _BY_CHANCE)
            bonus += np.minimum(one, 2) * np.log((1 - rate) / (1 - _BY_CHANCE))
    return bonus


def _union(masks: NDArray[np.uint64], spans: Spans) -> NDArray[np.uint64]:
    _, members, first = spans.members()
    return np.bitwise_or.reduceat(masks[members], first)


def _number(place: Place) -> Iterator[Hashable]:
    if place.number:
        yield place.number.value


def _codes(place: Place) -> Iterator[Hashable]:
    yield from place.codes


def _row(place: Place) -> Iterator[Hashable]:
    if place.block.cell:
        yield place.block.cell[:2]
