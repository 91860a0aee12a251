"""What fine-tuning returns."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Quality:
    bleu: float
    chrf: float
    bleu_signature: str
    chrf_signature: str


@dataclass(frozen=True)
class TrainingReport:
    name: str
    base: str
    source_lang: str
    target_lang: str
    licence: str
    before: Quality
    after: Quality
    training: dict[str, object]


@dataclass(frozen=True)
class FineTuned:
    source_lang: str
    target_lang: str
    report: TrainingReport
    card: Path
    is_default: bool
    warnings: list[str]
