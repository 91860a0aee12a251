"""Sums and extremes over the consecutive runs of a flat array, such as the tokens of each text."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from aligner.arrays import Flags, Floats, Ints

_PRIOR_WEIGHT = 0.1
_STEPS = 2**20
_FAR = 1e4  # more than any run's values add up to


class Runs:
    """No run is empty. Arguments have an entry for each item, and results one for each run."""

    def __init__(self, offsets: Ints) -> None:
        self.first, self.last, self.sizes = offsets[:-1], offsets[1:] - 1, np.diff(offsets)

    @classmethod
    def starting_at(cls, is_first: Flags) -> Self:
        return cls(np.append(np.flatnonzero(is_first), len(is_first)))

    def spread(self, of_runs: NDArray[Any]) -> NDArray[Any]:
        """Each run's value, for each of its items."""
        return np.repeat(of_runs, self.sizes)

    def positions(self) -> Ints:
        """Of each item within its run."""
        positions: Ints = np.arange(self.sizes.sum()) - self.spread(self.first)
        return positions

    def sum(self, values: NDArray[Any]) -> Floats:
        return np.add.reduceat(values, self.first, dtype=np.float64)

    def max(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self.first)

    def mean(self, values: NDArray[Any], weights: NDArray[Any] | None = None) -> Floats:
        """With next to no weight, it tends to 0."""
        if weights is None:
            return self.sum(values) / self.sizes
        return self.sum(values * weights) / (self.sum(weights) + _PRIOR_WEIGHT)

    def heaviest_stretches(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """The greatest sum of adjacent values: from a run's start, up to its end, and anywhere in it."""
        values = np.rint(values * _STEPS) / _STEPS  # Their sums are exact, so no run affects another.
        totals = np.cumsum(values)
        totals -= self.spread((totals - values)[self.first])
        # Each run is set far below the one before it, so that the running minimum starts afresh.
        drop = _FAR * self.spread(np.arange(len(self.sizes)))
        rises = (totals - np.minimum(np.minimum.accumulate(totals - drop) + drop, 0)).clip(0)
        return self.max(totals).clip(0), rises[self.last], self.max(rises)
