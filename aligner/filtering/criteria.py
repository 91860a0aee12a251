"""What a pair must meet to be accepted. HTTP bodies, job options and command options derive from this."""

from collections.abc import Mapping
from typing import Annotated, Any, Self, TypedDict, Unpack

from pydantic import BeforeValidator, Field

from aligner.filtering.rules.parameters import Rules
from aligner.scoring.fused import DEFAULT_THRESHOLD, TRANSLATION_THRESHOLD, Weights
from aligner.validation import Options, changed

MIN_SURENESS = 0.7  # with `fast`, how likely the whole encoder must be to give an estimate's verdict


class CriteriaChanges(TypedDict, total=False):
    """Any verb that takes `criteria` takes its fields as keyword arguments too."""

    weights: Weights | Mapping[str, float] | None
    threshold: float | None
    rules: Rules | Mapping[str, Any] | bool | None
    bleu_model: str | None
    fast: bool | None


def _or_null(accepted: Any) -> BeforeValidator:
    """JSON's null stands for the defaults. `accepted` is what the OpenAPI schema shows."""
    return BeforeValidator(lambda value: {} if value is None else value, json_schema_input_type=accepted)


class Criteria(Options):
    weights: Annotated[Weights, _or_null(Weights | None)] = Field(
        default=Weights(), description="Of BLEU, cosine and Manhattan similarity"
    )
    threshold: float | None = Field(
        default=None,
        ge=0,
        description=f"The lowest score accepted: {DEFAULT_THRESHOLD} by default, "
        f"and {TRANSLATION_THRESHOLD} with real translations",
    )
    rules: Annotated[Rules, _or_null(Rules | bool | None)] = Field(
        default=Rules(), description="Changes to the rules; false turns all off"
    )
    bleu_model: str | None = Field(
        default=None, description="The name of a model that translates for BLEU, in place of the gloss"
    )
    fast: bool = Field(
        default=False, description="Estimate the scores of clear pairs; changes a few verdicts"
    )

    @classmethod
    def of(cls, criteria: "Criteria | None" = None, /, **changes: Unpack[CriteriaChanges]) -> Self:
        return changed(cls, criteria, changes)

    def threshold_for(self, *, has_translation: bool = False) -> float:
        """The given threshold, or else the one that suits what BLEU is computed from."""
        if self.threshold is not None:
            return self.threshold
        return TRANSLATION_THRESHOLD if has_translation or self.bleu_model else DEFAULT_THRESHOLD
