"""The fused score: a weighted sum of BLEU, cosine and Manhattan similarity."""

from dataclasses import dataclass
from typing import Any, Self, TypeVar, cast

import numpy as np
from pydantic import Field, model_validator

from aligner.arrays import Floats
from aligner.validation import Options

DEFAULT_THRESHOLD = 0.9
TRANSLATION_THRESHOLD = 0.66  # real translations share fewer n-grams with the other side than the gloss does

Value = TypeVar("Value", float, Floats)


class Weights(Options):
    """The sum is not normalised: with these defaults it runs from 0 to 1.7."""

    bleu: float = Field(default=0.7, ge=0, le=1000)
    cosine: float = Field(default=0.9, ge=0, le=1000)
    manhattan: float = Field(default=0.1, ge=0, le=1000)

    @model_validator(mode="after")
    def _not_all_zero(self) -> Self:
        if not self.total:
            raise ValueError("at least one weight must be above 0")
        return self

    @property
    def total(self) -> float:
        return self.bleu + self.cosine + self.manhattan

    def fuse(self, bleu: Value, cosine: Value, manhattan: Value) -> Value:
        fused: Any = self.bleu * bleu + self.cosine * cosine + self.manhattan * manhattan
        return cast(Value, fused)


@dataclass(frozen=True, slots=True)
class Scores:
    score: float
    bleu: float
    cosine: float
    manhattan: float

    @classmethod
    def of(cls, weights: Weights, bleu: float, cosine: float, manhattan: float) -> Self:
        # The parts are rounded first, so that the score is the sum of the parts as they are shown.
        parts = round(float(bleu), 4), round(float(cosine), 4), round(float(manhattan), 4)
        return cls(round(weights.fuse(*parts), 8), *parts)


def cosine_similarity(u: Floats, v: Floats) -> Floats:
    """Of unit vectors, floored at 0."""
    cosine: Floats = np.clip((u * v).sum(axis=-1), 0, 1)
    return cosine


def manhattan_similarity(u: Floats, v: Floats) -> Floats:
    similarity: Floats = 1 - np.abs(u - v).sum(axis=-1) / np.maximum(
        (np.abs(u) + np.abs(v)).sum(axis=-1), 1e-9
    )
    return similarity
