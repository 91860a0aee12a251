"""Pairs from comparable text: nearest neighbours that stand out from their rivals."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from aligner.alignment.mining.vectors import sentence_vectors
from aligner.alignment.neighbours import nearest
from aligner.alignment.pairs import AlignedPair, Found
from aligner.arrays import Flags, Floats, Ints, sigmoid
from aligner.embedding.loading import load_encoder
from aligner.filtering.judge import Judge
from aligner.links import Link
from aligner.pair import Pair
from aligner.runtime.progress import Progress
from aligner.text.measures import text_length

_NEIGHBOURS, _RIVALS = 8, 4
_MAX_LENGTH_RATIO, _LENGTH_SLACK = 2.5, 15
_MIN_MARGIN = 1.0
_SHORT_LENGTH = 50
# The word vectors of mined pairs have a cosine of 0.62 to 0.72 in news, and less in novels and in Thai.
_MIN_USUAL_WORD_COSINE = 0.6

Embed = Callable[[list[str], list[str]], tuple[Floats, Floats]]


class Odds(NamedTuple):
    """The log-odds that an accepted candidate is a true pair, where half of the text is translated."""

    per_margin: float
    per_cosine: float
    per_bleu: float
    bias: float


class Scale(NamedTuple):
    """What the cosines of one kind of vector mean."""

    unrelated_cosine: float  # stands in for rivals that a small text lacks
    close_cosine: float
    odds: Odds


# The odds are from fitting/mining.py.
BY_SENTENCES = Scale(0.4, 0.6, Odds(8.05, 10.18, 6.47, -22.3))
BY_WORDS = Scale(0.3, 0.5, Odds(6.71, 13.16, 5.67, -21.41))


@dataclass(frozen=True)
class Candidates:
    """One-to-one links in the source's order."""

    found: list[Found]
    margins: dict[Link, float]  # each one's cosine over its rivals'
    scale: Scale


def mined_candidates(
    sentences: Sequence[Mapping[int, str]], embed: Embed, judge: Judge, scale: Scale
) -> Candidates:
    """`sentences` are the source's and the target's, by id."""
    if not all(sentences):
        return Candidates([], {}, scale)
    places = _places(sentences[0]), _places(sentences[1])
    texts = list(places[0]), list(places[1])
    rows, columns, cosines = _neighbours(*embed(*texts))
    possible = _possible(texts, rows, columns, cosines >= scale.close_cosine, judge)
    rows, columns, cosines = rows[possible], columns[possible], cosines[possible]
    margin = 2 * cosines / sum(_rivalry(side, cosines, scale.unrelated_cosine) for side in (rows, columns))

    found, by_link = [], {}
    taken: tuple[set[int], set[int]] = set(), set()
    for index in np.argsort(-margin, kind="stable")[: np.count_nonzero(margin >= _MIN_MARGIN)]:
        row, column = rows[index], columns[index]
        if row not in taken[0] and column not in taken[1]:
            taken[0].add(row)
            taken[1].add(column)
            for i, j in zip(places[0][texts[0][row]], places[1][texts[1][column]], strict=False):
                found.append(Found(Link((i,), (j,)), 0.0, float(cosines[index])))
                by_link[found[-1].link] = float(margin[index])
    return Candidates(sorted(found), by_link, scale)


def margins(
    source: Mapping[int, str], target: Mapping[int, str], judge: Judge, progress: Progress
) -> dict[Link, float]:
    """The candidates' margins under the whole encoder, for a caller that needs no scores."""
    embed = partial(sentence_vectors, load_encoder(judge.encoder), None, progress)
    return dict(sorted(mined_candidates((source, target), embed, judge, BY_SENTENCES).margins.items()))


def short_and_long(found: Sequence[Found], source: Mapping[int, str]) -> tuple[list[Found], list[Found]]:
    """A short sentence needs exact scores: one that differs in a single word shares all the others."""
    parts: tuple[list[Found], list[Found]] = [], []
    for each in found:
        parts[text_length(source[each.link.source_ids[0]]) > _SHORT_LENGTH].append(each)
    return parts


def words_suffice(pairs: Sequence[AlignedPair], candidates: Candidates) -> bool:
    """If even the pairs that word vectors found share few words, many others have been missed."""
    links = {pair.link for pair in pairs}
    cosines = [each.cosine for each in candidates.found if each.link in links]
    return bool(cosines and np.median(cosines) >= _MIN_USUAL_WORD_COSINE)


def likely_pairs(
    pairs: Sequence[AlignedPair], candidates: Candidates, most: int, is_gloss: bool
) -> list[AlignedPair]:
    """The accepted pairs that are more likely true than not, where there could be `most` pairs.

    The less of the text is translated, the more near-misses there are for each true pair, so that share
    is estimated along with the confidences. It weighs as Bayes' rule says: any more, and the estimate runs
    down to nothing where all sentences are alike and margins are small.
    """
    accepted = [pair for pair in pairs if pair.accepted]
    # The BLEU of real translations is on another scale; cosine is near the gloss's.
    signals = [
        (candidates.margins[pair.link], pair.cosine, pair.bleu if is_gloss else pair.cosine)
        for pair in accepted
    ]
    odds = candidates.scale.odds
    weights = odds.per_margin, odds.per_cosine, odds.per_bleu
    log_odds = np.array(signals, float).reshape(-1, 3) @ weights + odds.bias
    share = 0.5
    for _ in range(20):
        confidence = sigmoid(log_odds + np.log(share / (1 - share)))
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
    texts: tuple[list[str], list[str]], rows: Ints, columns: Ints, is_close: Flags, judge: Judge
) -> Flags:
    lengths = [
        np.array([text_length(text) for text in side])[ids]
        for side, ids in zip(texts, (rows, columns), strict=True)
    ]
    possible: Flags = np.maximum(*lengths) <= _MAX_LENGTH_RATIO * (np.minimum(*lengths) + _LENGTH_SLACK)
    # Cosine is blind to a changed number and favours a copy: neither may displace the true translation.
    close = np.flatnonzero(possible & is_close)
    objections = judge.objections([Pair(texts[0][rows[index]], texts[1][columns[index]]) for index in close])
    possible[close] = [not reasons for reasons in objections]
    return possible


def _rivalry(sentences: Ints, cosines: Floats, unrelated: float) -> Floats:
    """For each candidate, the mean cosine of its sentence's best few: the ratio margin's denominator."""
    order = np.lexsort((-cosines, sentences))
    rank = np.arange(len(order)) - np.searchsorted(sentences[order], sentences[order])
    best = order[rank < _RIVALS]
    excess = np.bincount(sentences[best], cosines[best] - unrelated)
    return np.maximum(unrelated + excess[sentences] / _RIVALS, 0.05)
