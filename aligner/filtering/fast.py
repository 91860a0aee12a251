"""`fast`: a pair's scores as estimated from the encoder's first layers, where they make its verdict clear."""

from collections.abc import Sequence
from math import log

import numpy as np

from aligner.arrays import Floats, normalized, sigmoid
from aligner.embedding.encoder import Embedding, Encoder
from aligner.embedding.loading import first_layers
from aligner.embedding.store import EmbeddingStore
from aligner.errors import InputError
from aligner.filtering.criteria import Criteria
from aligner.filtering.rules.incomplete import MIN_COSINE, completeness_features
from aligner.pair import Pair
from aligner.runtime.progress import Progress
from aligner.scoring.fitted.storage import Fitted, shipped
from aligner.scoring.fused import Scores
from aligner.scoring.tokens import token_matches

Measures = tuple[Scores, float]  # and the probability that the pair is complete

_CLEAR = 0.93  # how likely the full encoder must be to give the same verdict
_MATCH_COSINES = np.array([0.15, 0.25, 0.35, 0.5], np.float32)


def early_weights(encoder: Encoder) -> Fitted:
    fitted = shipped("early")
    if not (fitted and fitted.suits(encoder)):
        raise InputError(f"fast is fitted to LaBSE, and does not work with the encoder {encoder.name}")
    return fitted


def clear_estimates(
    pairs: Sequence[Pair], criteria: Criteria, encoder: Encoder, progress: Progress
) -> dict[int, Measures]:
    """By the pairs' positions. The others need the whole encoder."""
    fitted = early_weights(encoder)
    described = describe(pairs, first_layers(encoder, fitted.depth), progress)
    if not described:
        return {}
    outputs = fitted.networks["pairs"].either_way(*map(np.stack, zip(*described.values(), strict=True)))
    accepted = probability_accepted(outputs, criteria)
    return {
        index: (
            Scores.of(criteria.weights, *row[:3].clip(0, 1)),
            float(sigmoid(row[3])) if row[1] >= MIN_COSINE else 1.0,
        )
        for index, row, probability in zip(described, outputs, accepted, strict=True)
        if max(probability, 1 - probability) >= _CLEAR
    }


def probability_accepted(outputs: Floats, criteria: Criteria) -> Floats:
    """A row holds BLEU, cosine, Manhattan and the logit of completeness; then their errors' log scales."""
    centre, scale = outputs[:, :4].T, np.exp(outputs[:, 4:].T)
    # The errors are taken as logistic, and those of the three parts as moving together.
    fuse, rule = criteria.weights.fuse, criteria.rules.incomplete
    probability = sigmoid((fuse(*centre[:3]) - criteria.threshold_for()) / fuse(*scale[:3]))
    if rule:
        least = log(max(rule.min_probability, 1e-9) / max(1 - rule.min_probability, 1e-9))
        probability *= np.where(centre[1] >= MIN_COSINE, sigmoid((centre[3] - least) / scale[3]), 1)
    return probability


def describe(
    pairs: Sequence[Pair], encoder: Encoder, progress: Progress
) -> dict[int, tuple[Floats, Floats, Floats]]:
    """The features of each pair whose BLEU is the gloss's, and whose sides both have tokens."""
    glossed = {
        index: (pair.source.strip(), pair.target.strip())
        for index, pair in enumerate(pairs)
        if not pair.has_translation
    }
    with EmbeddingStore(encoder) as store:
        store.add((text for texts in glossed.values() for text in texts), progress)
        return {
            index: _features(pairs[index], store[source], store[target], encoder)
            for index, (source, target) in glossed.items()
            if len(store.ids(source)) and len(store.ids(target))
        }


def _features(
    pair: Pair, source: Embedding, target: Embedding, encoder: Encoder
) -> tuple[Floats, Floats, Floats]:
    matches = token_matches(source, target, encoder)
    vectors = normalized(np.stack([source.vector, target.vector]) - encoder.sentence_mean)
    shared, *sides = completeness_features(pair, matches, float(vectors[0] @ vectors[1]))
    same = source.ids[:, None] == target.ids
    for side, best in enumerate(matches):
        matched = best[:, None] > _MATCH_COSINES
        counts = [
            *matched.sum(axis=0),
            *(matched[1:] & matched[:-1]).sum(axis=0),
            same.any(axis=1 - side).sum(),
        ]
        sides[side] = np.concatenate([sides[side], np.array(counts) / len(best)])
    return shared, sides[0], sides[1]
