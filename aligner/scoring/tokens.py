"""Comparing two texts token by token."""

import numpy as np

from aligner.arrays import Floats, normalized

_ROWS_AT_ONCE = 1024


def centred(tokens: Floats, token_mean: Floats, own_share: float = 0.0) -> Floats:
    """Unit vectors without what all tokens share, nor `own_share` of what this text's tokens do."""
    if own_share and len(tokens):
        token_mean = own_share * tokens.mean(axis=0) + (1 - own_share) * token_mean
    return normalized(tokens - token_mean)


def best_matches(source: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Each token's highest cosine with the other side, at least 0: the source's, then the target's."""
    forward, backward = np.zeros(len(source), np.float32), np.zeros(len(target), np.float32)
    for start in range(0, len(source), _ROWS_AT_ONCE):
        cosines = source[start : start + _ROWS_AT_ONCE] @ target.T
        forward[start : start + _ROWS_AT_ONCE] = cosines.max(axis=1, initial=0)
        backward = np.maximum(backward, cosines.max(axis=0))
    return forward, backward
