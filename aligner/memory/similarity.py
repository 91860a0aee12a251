"""How alike two sentences are: score = 0.5 * form + 0.4 * order + 0.1 * length."""

from typing import Any, NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from aligner.memory.words import words

FORM, ORDER, LENGTH = 0.5, 0.4, 0.1
# Only an exact match scores 1; this is for one that differs in case or punctuation.
BEST_FUZZY_SCORE = 0.99

STEM_LETTERS = 4


class Wording(NamedTuple):
    words: list[str]
    stems: list[str]  # by which `valve` is partly `valves`, in any language


def wording(text: str) -> Wording:
    found = words(text)
    return Wording(found, [word[:STEM_LETTERS] if word.isalpha() else word for word in found])


def similarity(one: Wording, other: Wording) -> float:
    # The share of both sequences that is in their longest common subsequence: sorted, in their intersection.
    shared = Indel.normalized_similarity
    form = (
        shared(sorted(one.words), sorted(other.words)) + shared(sorted(one.stems), sorted(other.stems))
    ) / 2
    order = shared(one.stems, other.stems)
    shorter, longer = sorted((len(one.words), len(other.words)))
    return FORM * form + ORDER * order + LENGTH * shorter / max(longer, 1)


def upper_bound(shared_stems: Any, length: int, other_length: Any) -> Any:
    """The score if every shared stem were the same word, and in the same order. Takes arrays."""
    share = 2.0 * shared_stems / (length + other_length)
    shorter, longer = np.minimum(length, other_length), np.maximum(length, other_length)
    return (FORM + ORDER) * share + LENGTH * shorter / longer
