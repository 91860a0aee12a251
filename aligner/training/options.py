"""What a caller can set about a training run."""

from typing import Self

from pydantic import BaseModel, ConfigDict, Field, model_validator


class TrainingOptions(BaseModel):
    """What is left as None is chosen from the corpus and the parent."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    epochs: float | None = Field(default=None, gt=0)
    steps: int | None = Field(default=None, gt=0)
    learning_rate: float | None = Field(default=None, gt=0, lt=1)  # relative to each matrix's scale
    batch_tokens: int | None = Field(default=None, gt=0)
    weight_decay: float = Field(default=0.01, ge=0)
    dropout: float | None = Field(default=None, ge=0, lt=1)
    freeze_layers: int = Field(default=0, ge=0)
    decoder_layers: int | None = Field(default=None, gt=0)  # prune to this many, and serve with a shortlist
    patience: int = Field(default=3, gt=0)
    average: int = Field(default=3, gt=0)
    prompt: str | None = None
    random_weights: bool = False
    seed: int = Field(default=0, ge=0, lt=2**32)

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        if self.epochs and self.steps:
            raise ValueError("give epochs or steps, not both")
        return self
