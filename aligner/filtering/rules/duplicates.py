"""Finds pairs that came earlier, in a stream of any length."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from aligner.filtering.rules.parameters import Rules
from aligner.text.normalization import fold

Keys = NDArray[np.uint64]


def fingerprints(pairs: Iterable[tuple[str, str]]) -> Keys:
    """Two 64-bit hashes a pair: of its text, and of its folded text. The same on every machine."""
    digests = b"".join(
        _digest(source, target) + _digest(fold(source) or source, fold(target) or target)
        for source, target in pairs
    )
    return np.frombuffer(digests, dtype="<u8").reshape(-1, 2)


def _digest(source: str, target: str) -> bytes:
    sides = source.encode("utf-8", "surrogatepass"), target.encode("utf-8", "surrogatepass")
    return blake2b(b"\xff".join(sides), digest_size=8).digest()  # 0xFF never occurs in UTF-8


class DuplicateIndex:
    """Give it the batches in input order: a pair's first occurrence passes, and later ones get a reason."""

    def __init__(self, rules: Rules) -> None:
        self._exact = _KeySet() if rules.duplicate else None
        self._folded = _KeySet() if rules.near_duplicate else None

    def check(self, pairs: Iterable[tuple[str, str]]) -> list[str | None]:
        """`duplicate`, `near_duplicate` or None for each (source, target), which is then remembered."""
        keys = fingerprints(pairs)
        reasons: list[str | None] = [None] * len(keys)
        for reason, seen, column in (("near_duplicate", self._folded, 1), ("duplicate", self._exact, 0)):
            if seen is not None:
                for index in np.flatnonzero(seen.add(keys[:, column])):
                    reasons[index] = reason
        return reasons


class _KeySet:
    """Sorted runs that merge like the digits of a binary counter: 8 bytes a key, and no empty slots."""

    def __init__(self) -> None:
        self._runs: list[Keys] = []

    def add(self, keys: Keys) -> NDArray[np.bool_]:
        """Adds the keys, and tells for each whether it was there already."""
        new, positions = np.unique(keys, return_index=True)
        for run in self._runs:
            absent = run.take(run.searchsorted(new), mode="clip") != new
            new, positions = new[absent], positions[absent]
        if len(new):
            self._runs.append(new)
        while len(self._runs) > 1 and len(self._runs[-2]) < 2 * len(self._runs[-1]):
            self._runs[-2:] = [np.concatenate(self._runs[-2:])]
            self._runs[-1].sort()  # in place, so the peak is one extra copy of the merged runs
        seen = np.ones(len(keys), dtype=np.bool_)
        seen[positions] = False
        return seen
