"""Comparing two texts token by token."""

import numpy as np

from aligner.arrays import Floats, normalized
from aligner.embedding.encoder import Embedding, Encoder

_OWN_SHARE = 0.7
_ROWS_AT_ONCE = 1024


def token_matches(source: Embedding, target: Embedding, encoder: Encoder) -> tuple[Floats, Floats]:
    return best_matches(
        centred(source.tokens, encoder.token_mean), centred(target.tokens, encoder.token_mean)
    )


def centred(tokens: Floats, token_mean: Floats) -> Floats:
    """Unit vectors without what all tokens share, and without most of their sentence's topic.

    Otherwise any two sentences of one article would seem to share their words.
    """
    own_mean = tokens.sum(axis=0) / max(len(tokens), 1)
    return normalized(tokens - (_OWN_SHARE * own_mean + (1 - _OWN_SHARE) * token_mean))


def best_matches(source: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Each token's highest cosine with the other side, at least 0: the source's, then the target's."""
    forward, backward = np.zeros(len(source), np.float32), np.zeros(len(target), np.float32)
    for start in range(0, len(source), _ROWS_AT_ONCE):
        cosines = source[start : start + _ROWS_AT_ONCE] @ target.T
        forward[start : start + _ROWS_AT_ONCE] = cosines.max(axis=1, initial=0)
        backward = np.maximum(backward, cosines.max(axis=0))
    return forward, backward
