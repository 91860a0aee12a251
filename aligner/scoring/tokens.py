"""Comparing two texts token by token."""

import numpy as np

from aligner.arrays import Floats, Ints, normalized

_OWN_SHARE = 0.7
_ROWS_AT_ONCE = 1024


def centred(tokens: Floats, token_mean: Floats) -> Floats:
    """Unit vectors without what all tokens share, and without most of their sentence's topic.

    Otherwise any two sentences of one article would seem to share their words.
    """
    own_mean = tokens.sum(axis=0) / max(len(tokens), 1)
    return normalized(tokens - (_OWN_SHARE * own_mean + (1 - _OWN_SHARE) * token_mean))


def best_matches(source: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Each token's highest cosine with the other side, at least 0: the source's, then the target's."""
    (forward, _), (backward, _) = closest_tokens(source, target)
    return forward, backward


def closest_tokens(source: Floats, target: Floats) -> tuple[tuple[Floats, Ints], tuple[Floats, Ints]]:
    """For each side: its tokens' best matches, and which tokens of the other side those are."""
    forward, backward = np.zeros(len(source), np.float32), np.zeros(len(target), np.float32)
    forward_at, backward_at = np.zeros(len(source), int), np.zeros(len(target), int)
    for start in range(0, len(source) if len(target) else 0, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        cosines = source[rows] @ target.T
        forward[rows], forward_at[rows] = cosines.max(axis=1, initial=0), cosines.argmax(axis=1)
        highest = cosines.max(axis=0)
        backward_at = np.where(highest > backward, start + cosines.argmax(axis=0), backward_at)
        backward = np.maximum(backward, highest)
    return (forward, forward_at), (backward, backward_at)
