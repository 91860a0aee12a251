"""Array types, and the operations that every layer needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]


def normalized(vectors: Floats, *, in_place: bool = False) -> Floats:
    """Unit length along the last axis; zero vectors stay zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    unit: Floats = np.divide(vectors, np.maximum(lengths, 1e-9)[..., None], out=vectors if in_place else None)
    return unit


def running_total(values: NDArray[Any]) -> NDArray[Any]:
    """Sums along the first axis, from an initial zero: a span's sum is the difference of two."""
    totals = np.cumsum(values, axis=0, dtype=np.float64 if values.dtype.kind == "f" else np.int64)
    return np.concatenate([np.zeros((1, *values.shape[1:]), totals.dtype), totals])


def around(values: Floats, before: int, after: int) -> Floats:
    """The mean of each row, that many rows before it, and that many after it."""
    position, totals = np.arange(len(values)), running_total(values)
    start, stop = np.maximum(position - before, 0), np.minimum(position + after + 1, len(values))
    means: Floats = ((totals[stop] - totals[start]).T / (stop - start)).T.astype(np.float32)
    return means


def sigmoid(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)
