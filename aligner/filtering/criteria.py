"""What a pair must meet to be accepted."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from aligner.filtering.rule_settings import Rules
from aligner.scoring.fused import DEFAULT_THRESHOLD, TRANSLATION_THRESHOLD, Weights
from aligner.validation import validated

WeightsOption = Weights | Mapping[str, float] | None
RulesOption = Rules | Mapping[str, Any] | bool | None


class Criteria(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    weights: Weights = Weights()
    threshold: float | None = Field(default=None, ge=0, description="The lowest score that is accepted")
    rules: Rules = Rules()
    bleu_model: str | None = None  # a translation model whose output takes the place of the gloss
    fast: bool = False  # estimate scores from the first layers, where those make the verdict clear

    def threshold_for(self, *, has_translation: bool = False) -> float:
        """The given threshold, or else the one that suits what BLEU is computed from."""
        if self.threshold is not None:
            return self.threshold
        return TRANSLATION_THRESHOLD if has_translation or self.bleu_model else DEFAULT_THRESHOLD

    @classmethod
    def of(
        cls,
        weights: WeightsOption = None,
        threshold: float | None = None,
        rules: RulesOption = None,
        bleu_model: str | None = None,
        fast: bool | None = None,
    ) -> Self:
        """From a caller's options, where None is the default."""
        given = dict(weights=weights, threshold=threshold, rules=rules, bleu_model=bleu_model, fast=fast)  # noqa: C408
        return validated(cls, {name: value for name, value in given.items() if value is not None})
