"""Candidate links, as the edges of a graph whose nodes are cuts through both documents."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from aligner.arrays import Flags, Floats, Ints, running_total
from aligner.links import Link


class Step(IntEnum):
    LINK = 0
    SKIP_SOURCE = 1
    SKIP_TARGET = 2
    SKIP_TARGET_AT_BORDER = 3  # where the band has no room to skip a source sentence first


@dataclass(frozen=True)
class Spans:
    """One side of each candidate: `size` sentences from `start`."""

    start: Ints
    size: Ints

    @property
    def stop(self) -> Ints:
        return self.start + self.size

    def total(self, values: NDArray[Any]) -> Floats:
        """The sum over each span of a value, or a row of values, that every sentence has."""
        totals = running_total(values)
        sums: Floats = (totals[self.stop] - totals[self.start]).astype(np.float32)
        return sums

    def members(self) -> tuple[Ints, Ints, Ints]:
        """Every span's items in one list: each item's span, the item, and where each span's items begin."""
        first = running_total(self.size)[:-1]
        span = np.repeat(np.arange(len(self.size)), self.size)
        return span, np.arange(len(span)) - first[span] + self.start[span], first

    def slices(self) -> Iterator[slice]:
        return map(slice, self.start.tolist(), self.stop.tolist())


@dataclass(frozen=True)
class Lattice:
    """Parallel arrays, ordered by source_start + target_start: no edge precedes one that leads to it."""

    source_start: Ints
    source_size: Ints
    target_start: Ints
    target_size: Ints
    step: Ints
    tail: Ints  # the node before the link; 0 is the documents' beginning
    head: Ints  # the node after it; the highest is their end

    def __len__(self) -> int:
        return len(self.tail)

    def __getitem__(self, chosen: slice | Flags | Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def source(self) -> Spans:
        return Spans(self.source_start, self.source_size)

    @property
    def target(self) -> Spans:
        return Spans(self.target_start, self.target_size)

    @cached_property
    def two_sided(self) -> Flags:
        return (self.source_size > 0) & (self.target_size > 0)

    @property
    def merges(self) -> Ints:
        """How many sentences a two-sided link has beyond one a side."""
        return self.source_size + self.target_size - 2

    @cached_property
    def skipped(self) -> Ints:
        """Each one-sided link's sentence, counting on from the source into the target."""
        alone = self[~self.two_sided]
        return np.where(
            alone.source_size > 0, alone.source_start, self.source.stop.max() + alone.target_start
        )

    def edge_values(self, links: Floats, skips: Floats) -> Floats:
        """From a value for each two-sided link, and one for each sentence's being left out."""
        values = np.empty(len(self), np.float32)
        values[self.two_sided], values[~self.two_sided] = links, skips[self.skipped]
        return values

    def links(self, source_ids: Ints | None = None, target_ids: Ints | None = None) -> list[Link]:
        """With each sentence under its id, or else under its position."""
        rows, columns = (
            range(spans.stop.max(initial=0)) if ids is None else ids.tolist()
            for spans, ids in ((self.source, source_ids), (self.target, target_ids))
        )
        return [
            Link(tuple(rows[down]), tuple(columns[across]))
            for down, across in zip(self.source.slices(), self.target.slices(), strict=True)
        ]

    def blocks(self, source_lengths: Ints, target_lengths: Ints, budget: int) -> Iterator[Self]:
        """Consecutive parts that each move on through about `budget` of the sentences' lengths."""
        if len(self):
            passed = (
                running_total(source_lengths)[self.source_start]
                + running_total(target_lengths)[self.target_start]
            )
            steps = np.flatnonzero(np.diff(np.maximum.accumulate(passed) // budget)) + 1
            for start, stop in pairwise([0, *steps, len(self)]):
                yield self[start:stop]
