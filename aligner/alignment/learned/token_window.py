"""How the tokens around a block of candidates resemble those of the other document."""

from typing import NamedTuple

import numpy as np

from aligner.alignment.search.lattice import Spans
from aligner.alignment.search.side import Side
from aligner.arrays import Flags, Floats, Ints, normalized, running_total
from aligner.runtime.kernels import kernel

MAX_SENTENCE_TOKENS = 200  # of a longer sentence, the beginning and the end stand for it
CONTEXT = 2  # sentences on either side of a candidate that compete for its tokens

_TEMPERATURE = 0.05
_PRIOR_TOKENS = 200  # what is assumed counts as this many tokens, which steadies short documents
_PRIOR_AFFINITY = 12.0
_UNMATCHED_AFFINITY = 40.0
_SINKHORN_ROUNDS = 8


class Window(NamedTuple):
    """A stretch of one side. Sentences count from `first`."""

    first: int
    tokens: Floats
    offsets: Ints  # where each sentence's tokens begin
    spans: Spans  # each candidate's sentences
    is_new: Flags  # for each sentence: no earlier one in the stretch has its text

    def by_sentence(self, values: Floats) -> Floats:
        """Each sentence's sum of the rows that its tokens have. A product is the quickest way to it."""
        sizes = np.diff(self.offsets)
        sums: Floats = np.eye(len(sizes), dtype=np.float32).repeat(sizes, axis=1) @ values
        return sums


class Resemblance(NamedTuple):
    """A column for each token of one side, and a row for each sentence of the other."""

    affinity: Floats  # the sum of exp(cosine / temperature), over the token's mean with any token
    match: Floats  # how much of the token that sentence takes, when each token is used once
    best: Floats  # the highest cosine
    best_at: Ints  # and the token that has it


class Comparison(NamedTuple):
    source: Resemblance
    target: Resemblance
    match: Floats  # a row for each source token, and a column for each target token


def window(side: Side, spans: Spans) -> Window:
    first = max(int(spans.start.min()) - CONTEXT, 0)
    rows = slice(first, spans.stop.max() + CONTEXT)
    parts = []
    for text in side.texts[rows]:
        tokens = side.store.tokens(text)
        if len(tokens) > MAX_SENTENCE_TOKENS:
            tokens = np.delete(tokens, slice(MAX_SENTENCE_TOKENS // 2, -MAX_SENTENCE_TOKENS // 2), axis=0)
        parts.append(tokens if len(tokens) else np.zeros((1, tokens.shape[1]), np.float32))
    tokens = np.concatenate(parts)
    offsets = running_total(np.array([len(part) for part in parts]))
    is_new = np.zeros(len(parts), bool)
    is_new[np.unique(side.first_copy[rows], return_index=True)[1]] = True
    # The mean is the language and the topic. If copies counted, it would be their own words as well.
    counts = is_new.repeat(np.diff(offsets)).astype(np.float32)
    tokens -= counts @ tokens / (counts.sum() + _PRIOR_TOKENS)
    normalized(tokens, in_place=True)
    return Window(first, tokens, offsets, Spans(spans.start - first, spans.size), is_new)


def compare(source: Window, target: Window) -> Comparison:
    nearby = _nearby(source, target)
    cosine = source.tokens @ target.tokens.T
    source_best = _best_by_sentence(cosine, source.offsets, target.offsets, nearby)
    target_best = _best_by_sentence(cosine.T, target.offsets, source.offsets, nearby.T)
    # One matrix is overwritten at each step, since it is too large for several to stay in the cache.
    affinity = np.exp(np.multiply(cosine, 1 / _TEMPERATURE, out=cosine), out=cosine)
    source_affinity, target_affinity = _over_chance(affinity.T, target), _over_chance(affinity, source)
    affinity *= nearby.repeat(np.diff(target.offsets), axis=1).repeat(np.diff(source.offsets), axis=0)
    match = _matching(affinity)
    return Comparison(
        Resemblance(source_affinity, target.by_sentence(match.T), *source_best),
        Resemblance(target_affinity, source.by_sentence(match), *target_best),
        match,
    )


def _nearby(source: Window, target: Window) -> Flags:
    """Which sentences stand in or beside a common candidate."""
    corners = np.zeros((len(source.offsets), len(target.offsets)), int)
    for rows, row_sign in (source.spans.start - CONTEXT, 1), (source.spans.stop + CONTEXT, -1):
        for columns, column_sign in (target.spans.start - CONTEXT, 1), (target.spans.stop + CONTEXT, -1):
            np.add.at(
                corners,
                (rows.clip(0, corners.shape[0] - 1), columns.clip(0, corners.shape[1] - 1)),
                row_sign * column_sign,
            )
    return corners.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0


def _over_chance(affinity: Floats, other: Window) -> Floats:
    """Resembling a word that resembles everything proves little. `other` has the rows' tokens."""
    summed = other.by_sentence(affinity)
    token_count = int(np.diff(other.offsets)[other.is_new].sum())
    total = summed[other.is_new].sum(axis=0) + _PRIOR_TOKENS * _PRIOR_AFFINITY
    relative: Floats = summed / (total / (token_count + _PRIOR_TOKENS))
    return relative


def _matching(affinity: Floats) -> Floats:
    """Soft one-to-one matches (Sinkhorn), in which a token may stay unmatched. Works in place."""
    column_scale: Floats = np.full(affinity.shape[1], 1 / _UNMATCHED_AFFINITY, np.float32)
    for _ in range(_SINKHORN_ROUNDS):
        row_scale = 1 / (affinity @ column_scale + _UNMATCHED_AFFINITY)
        column_scale = 1 / (row_scale @ affinity + _UNMATCHED_AFFINITY)
    affinity *= row_scale[:, None]
    affinity *= column_scale
    return affinity


@kernel
def _best_by_sentence(cosine: Floats, own: Ints, other: Ints, nearby: Flags) -> tuple[Floats, Ints]:
    """Each token's highest cosine in each nearby sentence, and where. `own` and `other` are offsets."""
    best = np.zeros((len(other) - 1, len(cosine)), np.float32)
    best_at = np.zeros(best.shape, np.int32)
    for own_sentence, sentence in np.argwhere(nearby):
        for token in range(own[own_sentence], own[own_sentence + 1]):
            cosines = cosine[token, other[sentence] : other[sentence + 1]]
            highest, place = cosines[0], 0
            for index in range(1, len(cosines)):
                if cosines[index] > highest:
                    highest, place = cosines[index], index
            best[sentence, token], best_at[sentence, token] = highest, other[sentence] + place
    return best, best_at
