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


class Resemblance(NamedTuple):
    """A row for each token of one side, and a column for each sentence of the other."""

    affinity: Floats  # the sum of exp(cosine / temperature), over the token's mean with any token
    match: Floats  # how much of the token that sentence takes, when each token is used once
    best: Floats  # the highest cosine
    best_at: Ints  # and the token that has it


def window(side: Side, spans: Spans) -> Window:
    first = max(int(spans.start.min()) - CONTEXT, 0)
    rows = slice(first, spans.stop.max() + CONTEXT)
    parts = []
    for text in side.texts[rows]:
        tokens = side.store[text].tokens - side.store.encoder.token_mean
        if len(tokens) > MAX_SENTENCE_TOKENS:
            tokens = np.delete(tokens, slice(MAX_SENTENCE_TOKENS // 2, -MAX_SENTENCE_TOKENS // 2), axis=0)
        parts.append(tokens if len(tokens) else np.zeros((1, tokens.shape[1]), np.float32))
    tokens = np.concatenate(parts)
    offsets = running_total(np.array([len(part) for part in parts]))
    is_new = np.zeros(len(parts), bool)
    is_new[np.unique(side.first_copy[rows], return_index=True)[1]] = True
    # The mean is the language and the topic. If copies counted, it would be their own words as well.
    distinct = tokens[is_new.repeat(np.diff(offsets))]
    tokens -= distinct.sum(axis=0) / (len(distinct) + _PRIOR_TOKENS)
    return Window(first, normalized(tokens), offsets, Spans(spans.start - first, spans.size), is_new)


def resemblances(source: Window, target: Window) -> tuple[Resemblance, Resemblance]:
    """Of the source's tokens, and of the target's."""
    cosine = source.tokens @ target.tokens.T
    affinity = np.exp(cosine / _TEMPERATURE)
    match = _matching(affinity * _nearby(source, target))
    return (
        _resemblance(cosine, affinity, match, target),
        _resemblance(cosine.T, affinity.T, match.T, source),
    )


def _nearby(source: Window, target: Window) -> Flags:
    """Which tokens stand in or beside a common candidate."""
    corners = np.zeros((len(source.offsets), len(target.offsets)), int)
    for rows, row_sign in (source.spans.start - CONTEXT, 1), (source.spans.stop + CONTEXT, -1):
        for columns, column_sign in (target.spans.start - CONTEXT, 1), (target.spans.stop + CONTEXT, -1):
            np.add.at(
                corners,
                (rows.clip(0, corners.shape[0] - 1), columns.clip(0, corners.shape[1] - 1)),
                row_sign * column_sign,
            )
    sentences = corners.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0
    return sentences.repeat(np.diff(target.offsets), axis=1).repeat(np.diff(source.offsets), axis=0)


def _matching(affinity: Floats) -> Floats:
    """Soft one-to-one matches (Sinkhorn), in which a token may stay unmatched. Works in place."""
    column_scale: Floats = np.full(affinity.shape[1], 1 / _UNMATCHED_AFFINITY, np.float32)
    for _ in range(_SINKHORN_ROUNDS):
        row_scale = 1 / (affinity @ column_scale + _UNMATCHED_AFFINITY)
        column_scale = 1 / (row_scale @ affinity + _UNMATCHED_AFFINITY)
    affinity *= row_scale[:, None]
    affinity *= column_scale
    return affinity


def _resemblance(cosine: Floats, affinity: Floats, match: Floats, other: Window) -> Resemblance:
    summed, matched, best, best_at = _by_sentence(cosine, affinity, match, other.offsets)
    # Resembling a word that resembles everything proves little.
    token_count = np.diff(other.offsets)[other.is_new].sum()
    chance = (summed[:, other.is_new].sum(axis=1) + _PRIOR_TOKENS * _PRIOR_AFFINITY) / (
        token_count + _PRIOR_TOKENS
    )
    return Resemblance(summed / chance[:, None], matched, best, best_at)


@kernel
def _by_sentence(
    cosine: Floats, affinity: Floats, match: Floats, offsets: Ints
) -> tuple[Floats, Floats, Floats, Ints]:
    shape = len(cosine), len(offsets) - 1
    summed, matched = np.zeros(shape, np.float32), np.zeros(shape, np.float32)
    best, best_at = np.full(shape, -2, np.float32), np.zeros(shape, np.int32)
    for sentence in range(shape[1]):
        for token in range(shape[0]):
            for other in range(offsets[sentence], offsets[sentence + 1]):
                summed[token, sentence] += affinity[token, other]
                matched[token, sentence] += match[token, other]
                if cosine[token, other] > best[token, sentence]:
                    best[token, sentence], best_at[token, sentence] = cosine[token, other], other
    return summed, matched, best, best_at
