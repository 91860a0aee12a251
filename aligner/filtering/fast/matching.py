"""How well each token of a shard of pairs is matched on its pair's other side."""

from typing import NamedTuple

import numpy as np

from aligner.arrays import Flags, Floats, Ints
from aligner.runtime.kernels import kernel, summing_kernel

_TOPIC_SHARE = 0.7
_PRIOR_TOKENS = 3  # The mean of a few tokens is mostly their content, so less of it is taken out.


class Matches(NamedTuple):
    """Each array has an entry for each token."""

    best: Floats  # the highest cosine with the other side, at least 0
    best_at: Ints  # the token that has it
    exclusive: Floats  # the same, less the lead of any rival that suits the matched token better
    is_shared: Flags  # whether the very same word stands on the other side


def match_tokens(unit_vectors: Floats, rows: Ints, offsets: Ints) -> Matches:
    """The texts come in twos: a source, and then its target."""
    count = len(rows)
    matches = Matches(np.zeros(count), np.arange(count), np.zeros(count), np.zeros(count, bool))
    _match(unit_vectors, rows, offsets, *matches)
    return matches


@kernel
def _match(
    vectors: Floats,
    rows: Ints,
    offsets: Ints,
    best: Floats,
    best_at: Ints,
    exclusive: Floats,
    is_shared: Flags,
) -> None:
    for text in range(0, len(offsets) - 1, 2):
        start, middle, stop = offsets[text], offsets[text + 1], offsets[text + 2]
        cosines = _cosines(_centred(vectors, rows[start:middle]), _centred(vectors, rows[middle:stop]))
        for source in range(start, middle):
            for target in range(middle, stop):
                cosine = cosines[source - start, target - middle]
                if cosine > best[source]:
                    best[source], best_at[source] = cosine, target
                if cosine > best[target]:
                    best[target], best_at[target] = cosine, source
                if rows[source] == rows[target]:
                    is_shared[source] = is_shared[target] = True
        for source in range(start, middle):
            for target in range(middle, stop):
                twice = 2 * cosines[source - start, target - middle]
                exclusive[source] = max(exclusive[source], twice - best[target])
                exclusive[target] = max(exclusive[target], twice - best[source])


@summing_kernel
def _centred(vectors: Floats, rows: Ints) -> Floats:
    """Unit vectors without most of their text's topic, which any two sentences of an article share."""
    width = vectors.shape[1]
    topic, centred = np.zeros(width, np.float32), np.empty((len(rows), width), np.float32)
    share = np.float32(_TOPIC_SHARE / (len(rows) + _PRIOR_TOKENS))
    for row in rows:
        for dimension in range(width):
            topic[dimension] += share * vectors[row, dimension]
    for token in range(len(rows)):
        squares = np.float32(1e-9)
        for dimension in range(width):
            centred[token, dimension] = vectors[rows[token], dimension] - topic[dimension]
            squares += centred[token, dimension] * centred[token, dimension]
        scale = np.float32(1) / np.sqrt(squares)
        for dimension in range(width):
            centred[token, dimension] *= scale
    return centred


@summing_kernel
def _cosines(sources: Floats, targets: Floats) -> Floats:
    """BLAS would start threads that spin against the encoder's."""
    cosines = np.empty((len(sources), len(targets)), np.float32)
    for source in range(len(sources)):
        for target in range(len(targets)):
            total = np.float32(0)
            for dimension in range(sources.shape[1]):
                total += sources[source, dimension] * targets[target, dimension]
            cosines[source, target] = total
    return cosines
