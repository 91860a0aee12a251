"""What a caller can set about a training run."""

from typing import Self

from pydantic import Field, model_validator

from aligner.validation import Options

MOST_BANDS = 8


class TrainingOptions(Options):
    """What is left as None is chosen from the corpus and the parent."""

    epochs: float | None = Field(
        default=None, gt=0, description="Passes over the corpus: 2 by default, and 6 for a new language"
    )
    steps: int | None = Field(default=None, gt=0, description="Updates, in place of epochs")
    learning_rate: float | None = Field(
        default=None, gt=0, lt=1, description="Relative to each matrix's scale; chosen by default"
    )
    batch_tokens: int | None = Field(
        default=None, gt=0, description="Tokens in a batch, both sides counted; chosen by default"
    )
    weight_decay: float = Field(default=0.01, ge=0, description="AdamW's weight decay: 0.01 by default")
    dropout: float | None = Field(
        default=None, ge=0, lt=1, description="The dropout rate: 0.1 by default in runs of over 2 epochs"
    )
    freeze_layers: int = Field(default=0, ge=0, description="Leave this many lower encoder layers unchanged")
    decoder_layers: int | None = Field(
        default=None, gt=0, description="Prune the decoder to this many layers, as for a student"
    )
    patience: int = Field(
        default=3, gt=0, description="Stop after this many evaluations with no gain: 3 by default"
    )
    average: int = Field(
        default=3, gt=0, description="Average up to this many best checkpoints: 3 by default"
    )
    prompt: str | None = Field(default=None, description="What precedes each sentence, such as >>fra<<")
    random_weights: bool = Field(default=False, description="Keep only the parent's shape, as a baseline")
    length_bands: int = Field(
        default=1,
        ge=1,
        le=MOST_BANDS,
        repr=False,  # an unfinished run is known by its options' repr, and any bands can follow from it
        description="Train on from the model for this many bands of sentence length, served under its name",
    )
    seed: int = Field(
        default=0, ge=0, lt=2**32, description="Decides the dev split and the order of batches: 0 by default"
    )

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        if self.epochs and self.steps:
            raise ValueError("give epochs or steps, not both")
        return self


class ParallelOptions(TrainingOptions):
    """Those of a parallel student, which `distill` makes."""

    @model_validator(mode="after")
    def _has_no_decoder(self) -> Self:
        if self.decoder_layers or self.length_bands > 1:
            raise ValueError("a parallel student has neither decoder layers nor length bands")
        return self
