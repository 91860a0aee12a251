"""The corridor in which links are sought: near a chain of sentences that resemble each other."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from aligner.alignment.neighbours import nearest
from aligner.alignment.search.side import Side
from aligner.arrays import Flags, Floats, Ints, normalized, running_total
from aligner.runtime.kernels import kernel

_NEIGHBOURS = 6
_CONTEXT_WEIGHT = 0.4
_COPIES_AWAY, _PER_COPY_AWAY = 32, 1e-4  # the cost of distance only settles ties
_DOUBTED_POINTS = 2  # the band holds the true path even where this many points in a row are wrong
_MARGIN = 2
_JUMP, _MIN_STRETCH = 16, 10  # fewer points than this between two jumps may be chance
_MAX_GAP_SEARCHED, _GAP_RADIUS = 48, 8  # a gap wider than this on both sides is only crossed


@dataclass(frozen=True)
class Band:
    """The cuts (i, j) with low[i + j] <= i <= high[i + j], numbered in the order of i + j."""

    low: Ints
    high: Ints
    first_node: Ints

    def node(self, source_cut: Ints, target_cut: Ints) -> Ints:
        """Each cut's number, or -1 outside the band."""
        step = np.minimum(source_cut + target_cut, len(self.low) - 1)
        inside = (
            (step == source_cut + target_cut)
            & (self.low[step] <= source_cut)
            & (source_cut <= self.high[step])
        )
        number: Ints = np.where(inside, self.first_node[step] + source_cut - self.low[step], -1)
        return number

    def cuts(self) -> tuple[Ints, Ints]:
        step = np.repeat(np.arange(len(self.low)), self.high - self.low + 1)
        source_cut = np.arange(len(step)) - self.first_node[step] + self.low[step]
        return source_cut.astype(np.int32), (step - source_cut).astype(np.int32)


def similar_chain(source: Side, target: Side, anchors: Ints) -> Ints:
    """Rows of (source sentence, target sentence), rising on both sides, that cross no anchor."""
    queries, vectors = _in_context(source.vectors), _in_context(target.vectors)
    cosines, columns = nearest(queries, vectors, _NEIGHBOURS)
    rows: Ints = np.repeat(np.arange(len(source)), columns.shape[1])
    matches = [(rows, columns.ravel(), cosines.ravel())]
    for rows, copies, distance in _among_copies(columns[:, 0], target.first_copy):
        cosines = np.einsum("ij,ij->i", queries[rows], vectors[copies])
        matches.append((rows, copies, cosines - _PER_COPY_AWAY * distance))
    rows, columns, cosines = map(np.concatenate, zip(*matches, strict=True))
    points, weights = np.column_stack([rows, columns]), np.maximum(cosines, 0) ** 2
    allowed = same_section(rows, columns, anchors)
    return points[allowed][heaviest_chain(points[allowed], weights[allowed])]


def _among_copies(best: Ints, first_copy: Ints) -> Iterator[tuple[Ints, Ints, int]]:
    """Further matches for the source sentences whose `best` one has more copies than a search returns.

    The copies tie, so place decides. A sentence that stands a third of the way through its kind, or through
    its document, is sought around the same place in the target. Each step gives source sentences, a target
    sentence for each, and how far those are from that place.
    """
    copy_counts = np.bincount(first_copy)
    rows = np.flatnonzero(copy_counts[first_copy[best]] > _NEIGHBOURS)
    rows = rows[np.argsort(first_copy[best[rows]], kind="stable")]
    text = first_copy[best[rows]]
    share = (np.arange(len(rows)) - np.searchsorted(text, text) + 0.5) / np.bincount(text)[text]
    likeliest = (share * copy_counts[text]).astype(int)
    copies, start = np.argsort(first_copy, kind="stable"), running_total(copy_counts)[text]
    opposite = rows * len(first_copy) // len(best)
    for offset in range(-_COPIES_AWAY, _COPIES_AWAY + 1):
        rank = likeliest + offset
        exists = (rank >= 0) & (rank < copy_counts[text])
        yield rows[exists], copies[(start + rank)[exists]], abs(offset)
        yield rows, np.clip(opposite + offset, 0, len(first_copy) - 1), abs(offset)


def same_section(source_rows: Ints, target_rows: Ints, anchors: Ints) -> Flags:
    same: Flags = np.searchsorted(anchors[:, 0], source_rows, "right") == np.searchsorted(
        anchors[:, 1], target_rows, "right"
    )
    return same


def band_around(chain: Ints, anchors: Ints, source_count: int, target_count: int) -> Band:
    fixed = np.concatenate([[[0, 0]], anchors, [[source_count, target_count]]])
    points, trusted = (np.unique(np.concatenate([fixed, part]), axis=0) for part in (chain, _steady(chain)))
    steps = np.arange(source_count + target_count + 1)
    following = np.searchsorted(trusted.sum(axis=1), steps)
    before = trusted[np.maximum(following - 1 - _DOUBTED_POINTS, 0)]
    after = trusted[np.minimum(following + _DOUBTED_POINTS, len(trusted) - 1)]
    low = np.maximum(before[:, 0], steps - after[:, 1]) - _MARGIN
    high = np.minimum(after[:, 0], steps - before[:, 1]) + _MARGIN

    line = np.interp(steps, points.sum(axis=1), points[:, 0]).astype(int)
    radius = np.where(high - low > _MAX_GAP_SEARCHED, _GAP_RADIUS, _MAX_GAP_SEARCHED)
    low = np.maximum.reduce([low, line - radius, steps - target_count, np.zeros_like(steps)])
    high = np.minimum.reduce([high, line + radius, steps, np.full_like(steps, source_count)])
    return Band(low, high, running_total(high - low + 1))


def _steady(chain: Ints) -> Ints:
    """Across an untranslated passage a chain hops between chance resemblances; those are left out."""
    stretch = np.cumsum(np.diff(chain, axis=0, prepend=chain[:1]).max(axis=1, initial=0) > _JUMP)
    steady: Ints = chain[np.bincount(stretch)[stretch] >= _MIN_STRETCH]
    return steady


def heaviest_chain(points: Ints, weights: Floats) -> Ints:
    """The indices of the points that rise strictly in both columns and weigh the most together."""
    if not len(points):
        return np.zeros(0, int)
    order = np.lexsort((-points[:, 1], points[:, 0]))
    chain: Ints = order[
        _rising_subsequence(points[order, 1].astype(np.int64), weights[order].astype(np.float64))
    ]
    return chain


def _in_context(vectors: Floats) -> Floats:
    """A chance resemblance seldom extends to the sentences on either side; a translation's does."""
    blended = vectors / _CONTEXT_WEIGHT
    blended[1:] += vectors[:-1]
    blended[:-1] += vectors[1:]
    return normalized(blended, in_place=True)


@kernel
def _rising_subsequence(values: Ints, weights: Floats) -> Ints:
    totals = np.zeros(len(values) + 1)  # the last entry, reached as index -1, is the empty chain
    previous = np.full(len(values), -1)
    best_below = np.full(values.max() + 2, -1)  # a Fenwick tree of the heaviest chain under each value
    for index in range(len(values)):
        slot = values[index]
        while slot > 0:
            if totals[best_below[slot]] > totals[previous[index]]:
                previous[index] = best_below[slot]
            slot -= slot & -slot
        totals[index] = totals[previous[index]] + weights[index]
        slot = values[index] + 1
        while slot < len(best_below):
            if totals[index] > totals[best_below[slot]]:
                best_below[slot] = index
            slot += slot & -slot
    chain = [np.argmax(totals[:-1])]
    while previous[chain[-1]] >= 0:
        chain.append(previous[chain[-1]])
    return np.array(chain[::-1])
