"""The length model: a translation is about `ratio` times as long as its source, after Gale and Church."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from aligner.arrays import Floats, Ints, running_total

_SLACK = 12  # characters; short sentences vary more than their length suggests
_STRIDE = 3


@dataclass(frozen=True)
class LengthModel:
    ratio: float

    @classmethod
    def along(cls, chain: Ints, source_lengths: Ints, target_lengths: Ints) -> Self:
        """The median over short stretches of matched text, which untranslated parts do not move."""
        ends = np.concatenate([[[0, 0]], chain + 1, [[len(source_lengths), len(target_lengths)]]])
        stride = min(_STRIDE, len(ends) - 1)
        source, target = running_total(source_lengths)[ends[:, 0]], running_total(target_lengths)[ends[:, 1]]
        return cls(
            float(
                np.median((target[stride:] - target[:-stride] + 1) / (source[stride:] - source[:-stride] + 1))
            )
        )

    def deviation(self, source_length: Floats, target_length: Floats) -> Floats:
        """How much too long the target is, in about standard deviations."""
        # Both are measured in the characters of the wordier script, so that one variance serves every pair.
        source, target = source_length * max(self.ratio, 1), target_length * max(1 / self.ratio, 1)
        mean = (source + target) / 2 + _SLACK
        deviation: Floats = (target - source) / np.sqrt(3 * mean + 0.01 * mean**2)
        return deviation


def length_cost(deviation: Floats) -> Floats:
    """Heavy-tailed, unlike Gale and Church's, since free translations are."""
    return np.log1p(deviation**2)
