"""Pairs from comparable text: nearest neighbours that stand out from their rivals."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from aligner.alignment.neighbours import nearest
from aligner.alignment.pairs import AlignedPair
from aligner.arrays import Flags, Floats, Ints, sigmoid
from aligner.embedding.encoder import Encoder
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.filtering.judge import Judge
from aligner.links import Link
from aligner.pair import Pair
from aligner.runtime.progress import Progress
from aligner.text.measures import text_length

_NEIGHBOURS, _RIVALS = 8, 4
_UNRELATED_COSINE = 0.4  # stands in for rivals that a small text lacks
_CLOSE_COSINE = 0.6
_MAX_LENGTH_RATIO, _LENGTH_SLACK = 2.5, 15
_MIN_MARGIN = 1.0
# The log-odds that an accepted candidate is a true pair, by logistic regression on news and web text.
_PER_MARGIN, _PER_COSINE, _PER_BLEU, _PER_SHARE_LOG_ODDS, _BIAS = 8.7, 11.1, 7.4, 1.33, -24.2


def margins(
    source: Mapping[int, str],
    target: Mapping[int, str],
    judge: Judge,
    progress: Progress,
    store: EmbeddingStore | None = None,
) -> dict[Link, float]:
    """One-to-one links in the source's order, each with its cosine over its rivals'.

    Token vectors are dropped at once, unless there is a `store` for them.
    """
    if not (source and target):
        return {}
    places = _places(source), _places(target)
    texts = list(places[0]), list(places[1])
    vectors = _vectors(texts[0] + texts[1], load_encoder(judge.encoder), store, progress)
    rows, columns, cosines = _neighbours(vectors[: len(texts[0])], vectors[len(texts[0]) :])
    possible = _possible(texts, rows, columns, cosines, judge)
    rows, columns, cosines = rows[possible], columns[possible], cosines[possible]
    margin = 2 * cosines / (_rivalry(rows, cosines) + _rivalry(columns, cosines))

    found = {}
    taken: tuple[set[int], set[int]] = set(), set()
    for index in np.argsort(-margin, kind="stable")[: np.count_nonzero(margin >= _MIN_MARGIN)]:
        row, column = rows[index], columns[index]
        if row not in taken[0] and column not in taken[1]:
            taken[0].add(row)
            taken[1].add(column)
            for i, j in zip(places[0][texts[0][row]], places[1][texts[1][column]], strict=False):
                found[Link((i,), (j,))] = float(margin[index])
    return dict(sorted(found.items()))


def likely_pairs(
    pairs: Sequence[AlignedPair], margin: Mapping[Link, float], most: int, is_gloss: bool
) -> list[AlignedPair]:
    """The accepted pairs that are more likely true than not, where there could be `most` pairs.

    The less of the text is translated, the more near-misses there are for each true pair, so that share
    is estimated along with the confidences.
    """
    accepted = [pair for pair in pairs if pair.accepted]
    # The BLEU of real translations is on another scale; cosine is near the gloss's.
    signals = [(margin[pair.link], pair.cosine, pair.bleu if is_gloss else pair.cosine) for pair in accepted]
    log_odds = np.array(signals, float).reshape(-1, 3) @ (_PER_MARGIN, _PER_COSINE, _PER_BLEU) + _BIAS
    share = 0.5
    for _ in range(20):
        confidence = sigmoid(log_odds + _PER_SHARE_LOG_ODDS * np.log(share / (1 - share)))
        share = (confidence.sum() + 1) / (most + 2)
    rated = (
        replace(pair, confidence=round(value, 4))
        for pair, value in zip(accepted, confidence.tolist(), strict=True)
    )
    return [pair for pair in rated if pair.confidence >= 0.5]


def _places(sentences: Mapping[int, str]) -> dict[str, list[int]]:
    """A repeated sentence is searched once, so that it is not its own rival."""
    places = defaultdict(list)
    for index, text in sentences.items():
        places[text].append(index)
    return places


def _vectors(texts: list[str], encoder: Encoder, store: EmbeddingStore | None, progress: Progress) -> Floats:
    if store:
        store.add(texts, progress)
        return store.vectors(texts)
    vectors = np.empty((len(texts), len(encoder.sentence_mean)), np.float32)
    for done, (index, embedding) in enumerate(encoder.embed(texts), 1):
        vectors[index] = embedding.vector
        progress("Embedding", done, len(texts))
    return vectors


def _neighbours(source: Floats, target: Floats) -> tuple[Ints, Ints, Floats]:
    """Each pair in which one sentence is among the other's nearest, with its cosine."""
    forward, columns = nearest(source, target, _NEIGHBOURS)
    backward, rows = nearest(target, source, _NEIGHBOURS)
    keys = (
        np.arange(len(source))[:, None] * len(target) + columns,
        rows * len(target) + np.arange(len(target))[:, None],
    )
    distinct, first = np.unique(np.concatenate(keys, axis=None), return_index=True)
    return (
        distinct // len(target),
        distinct % len(target),
        np.concatenate([forward, backward], axis=None)[first],
    )


def _possible(
    texts: tuple[list[str], list[str]], rows: Ints, columns: Ints, cosines: Floats, judge: Judge
) -> Flags:
    lengths = [
        np.array([text_length(text) for text in side])[ids]
        for side, ids in zip(texts, (rows, columns), strict=True)
    ]
    possible: Flags = np.maximum(*lengths) <= _MAX_LENGTH_RATIO * (np.minimum(*lengths) + _LENGTH_SLACK)
    # Cosine is blind to a changed number and favours a copy: neither may displace the true translation.
    close = np.flatnonzero(possible & (cosines >= _CLOSE_COSINE))
    objections = judge.objections([Pair(texts[0][rows[index]], texts[1][columns[index]]) for index in close])
    possible[close] = [not reasons for reasons in objections]
    return possible


def _rivalry(sentences: Ints, cosines: Floats) -> Floats:
    """For each candidate, the mean cosine of its sentence's best few: the ratio margin's denominator."""
    order = np.lexsort((-cosines, sentences))
    rank = np.arange(len(order)) - np.searchsorted(sentences[order], sentences[order])
    best = order[rank < _RIVALS]
    excess = np.bincount(sentences[best], cosines[best] - _UNRELATED_COSINE)
    return np.maximum(_UNRELATED_COSINE + excess[sentences] / _RIVALS, 0.05)
