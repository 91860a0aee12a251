"""A pair's scores as a small network estimates them from its words, and how sure their verdict is."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np
import regex

from aligner.arrays import Floats, Ints, sigmoid
from aligner.embedding.encoder import Encoder
from aligner.embedding.word_table import WordTable, load_word_table
from aligner.filtering.criteria import MIN_SURENESS, Criteria
from aligner.filtering.exact.measuring import Measures
from aligner.filtering.exact.networks import MIN_COSINE
from aligner.filtering.fast.features import Features, describe
from aligner.filtering.fast.languages import words_say_enough
from aligner.pair import Pair
from aligner.runtime.progress import Progress, silent
from aligner.scoring.fitted.storage import Fitted, shipped
from aligner.scoring.fused import Scores
from aligner.text.access_keys import without_access_key

_SHOUTED = regex.compile(r"\p{Lu}{4,}")  # The encoder makes little of a lone word in capitals.
_MAX_TOKENS = 900  # of a side


class Estimates(NamedTuple):
    """A row for each pair. The columns are BLEU, cosine, Manhattan and the log odds of completeness."""

    values: Floats
    errors: Floats  # the scales of logistic distributions
    quality: Floats

    @classmethod
    def of(cls, features: Features) -> "Estimates":
        networks, inputs = fast_weights().networks, features.arrays()
        outputs = networks["pairs"].either_way(*inputs)
        quality = sigmoid(networks["quality"].either_way(*inputs))
        return cls(outputs[:, :4], np.exp(outputs[:, 4:].clip(-10, 10)), quality)

    @property
    def parts(self) -> Floats:
        return self.values[:, :3].clip(0, 1)

    @property
    def completeness(self) -> Floats:
        return np.where(self.values[:, 1] >= MIN_COSINE, sigmoid(self.values[:, 3]), 1)

    def probability_accepted(self, criteria: Criteria) -> Floats:
        """By the whole encoder. The errors of the score's three parts are taken to move together."""
        fuse, rule = criteria.weights.fuse, criteria.rules.incomplete
        probability = np.ones(len(self.values))
        if threshold := criteria.threshold_for():
            probability *= sigmoid((fuse(*self.parts.T) - threshold) / fuse(*self.errors.T[:3]))
        if rule and rule.min_probability:
            least = log(rule.min_probability / max(1 - rule.min_probability, 1e-9))
            is_complete = sigmoid((self.values[:, 3] - least) / self.errors[:, 3])
            probability *= np.where(self.values[:, 1] >= MIN_COSINE, is_complete, 1)
        return probability


def clear_estimates(
    pairs: Sequence[Pair],
    criteria: Criteria,
    languages: tuple[str, str],
    encoder: Encoder,
    min_sureness: float,
    progress: Progress,
) -> dict[int, Measures]:
    """By the pairs' positions. The other pairs need the whole encoder."""
    positions, estimates = estimate(pairs, load_word_table(encoder), progress)
    accepted = estimates.probability_accepted(criteria)
    is_clear = np.maximum(accepted, 1 - accepted) >= min_sureness
    if not words_say_enough(*languages):
        is_clear = accepted >= max(min_sureness, MIN_SURENESS)
    rule = criteria.rules.incomplete
    is_incomplete = estimates.completeness < (rule.min_probability if rule else 0)
    clear = (
        column[is_clear].tolist() for column in (positions, estimates.parts, estimates.quality, is_incomplete)
    )
    return {
        position: Measures(
            Scores.of(criteria.weights, *parts),
            quality,
            {"incomplete": ([], [])} if objects else {},
            estimated=True,
        )
        for position, parts, quality, objects in zip(*clear, strict=True)
    }


def fast_weights() -> Fitted:
    fitted = shipped("fast_filter")
    assert fitted, "the package lacks models/fast_filter.npz"
    return fitted


def fast_signature(encoder: Encoder) -> str:
    return fast_weights().digest + load_word_table(encoder).digest[:4]


def estimate(pairs: Sequence[Pair], table: WordTable, progress: Progress = silent) -> tuple[Ints, Estimates]:
    """The positions of the pairs that can be estimated, and their estimates."""
    positions, features = describe_pairs(pairs, table, progress)
    return positions, Estimates.of(features)


def describe_pairs(
    pairs: Sequence[Pair], table: WordTable, progress: Progress = silent
) -> tuple[Ints, Features]:
    """The positions and features of the pairs that have no real translation, and no empty or huge side."""
    texts = [without_access_key(text).strip() for pair in pairs for text in (pair.source, pair.target)]
    found = table.look_up([_SHOUTED.sub(lambda word: word[0].title(), text) for text in texts], progress)
    sizes = np.diff(found.offsets).reshape(-1, 2)
    is_glossed = np.array([not pair.has_translation for pair in pairs], bool)
    is_described = is_glossed & ((sizes > 0) & (sizes <= _MAX_TOKENS)).all(axis=1)
    chosen = np.flatnonzero(is_described.repeat(2))
    return np.flatnonzero(is_described), describe([texts[text] for text in chosen], found.select(chosen))
