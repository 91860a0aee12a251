"""What fine-tuning returns."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Quality:
    bleu: float
    chrf: float
    bleu_signature: str
    chrf_signature: str


@dataclass(frozen=True)
class DevLoss:
    step: int
    loss: float


# Called with the whole dev curve whenever it has grown.
CurveWatcher = Callable[[list[DevLoss]], None]


@dataclass(frozen=True)
class Sample:
    """A dev pair, with its translations by the base model and by the fine-tuned one."""

    source: str
    reference: str
    before: str
    after: str


@dataclass(frozen=True)
class TrainingReport:
    name: str
    base: str
    source_lang: str
    target_lang: str
    licence: str
    before: Quality
    after: Quality
    training: dict[str, Any]
    curve: list[DevLoss]
    samples: list[Sample]


@dataclass(frozen=True)
class ModelSummary(TrainingReport):
    is_default: bool
    warnings: list[str]


@dataclass(frozen=True)
class FineTuned:
    source_lang: str
    target_lang: str
    report: TrainingReport
    card: Path
    is_default: bool
    warnings: list[str]
