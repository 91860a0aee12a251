"""The threshold and the weights that best tell good pairs from bad.

A score of NaN stands for a pair that a rule rejected: no threshold accepts it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from aligner.arrays import Flags, Floats
from aligner.scoring.fused import Weights

SIGNALS = ("bleu", "cosine", "manhattan")

_WEIGHT_STEPS = 17  # of 0.1 each, where the weights add up to the default 1.7


@dataclass(frozen=True, slots=True)
class Quality:
    precision: float
    recall: float
    f1: float


def quality(accepted: Flags, good: Flags) -> Quality:
    right, taken, wanted = int((accepted & good).sum()), int(accepted.sum()), int(good.sum())
    return Quality(right / (taken or 1), right / (wanted or 1), 2 * right / (taken + wanted or 1))


def best_threshold(scores: Floats, good: Flags) -> float:
    """Where `scores >= threshold` has the best F1: midway between the last score in and the first out."""
    order = np.argsort(-scores, kind="stable")[: np.isfinite(scores).sum()]
    if not len(order):
        return 0.0
    ranked = scores[order].astype(np.float64)
    f1 = 2 * np.cumsum(good[order]) / (np.arange(1, len(order) + 1) + good.sum())
    f1[:-1][ranked[:-1] == ranked[1:]] = -1  # no threshold parts equal scores
    last = int(f1.argmax())
    return float(ranked[last : last + 2].mean())


def fused(parts: Floats, weights: Weights) -> Floats:
    """`parts` has a row for each pair, and a column for each of SIGNALS. Rounded as reported scores are."""
    return np.round(weights.fuse(parts[:, 0], parts[:, 1], parts[:, 2]), 8)


def best_weights(
    parts: Floats, good: Flags, start: Weights | None = None, signals: Sequence[str] = SIGNALS
) -> Weights:
    """Of the weights on `signals` that reach the best F1, give or take one pair, those nearest to `start`."""
    start = start or Weights()
    candidates = [
        Weights(
            **dict.fromkeys(SIGNALS, 0.0)
            | {
                name: round(start.total * step / _WEIGHT_STEPS, 6)
                for name, step in zip(signals, steps, strict=True)
            }
        )
        for steps in product(range(_WEIGHT_STEPS + 1), repeat=len(signals))
        if sum(steps) == _WEIGHT_STEPS
    ]
    all_scores = (fused(parts, weights) for weights in candidates)
    f1 = np.array([quality(scores >= best_threshold(scores, good), good).f1 for scores in all_scores])
    one_pair = 1 / (2 * good.sum() - 1)
    return min(
        (candidates[index] for index in np.flatnonzero(f1 >= f1.max() - abs(one_pair) - 1e-12)),
        key=lambda weights: sum((getattr(start, name) - weight) ** 2 for name, weight in weights),
    )
