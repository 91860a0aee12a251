"""A link as it is found, and as it is reported."""

from dataclasses import dataclass, field
from typing import NamedTuple

from aligner.filtering.evidence import Evidence
from aligner.links import Link


class Found(NamedTuple):
    """A link before it is scored. `cosine` is that of the vectors composed while searching."""

    link: Link
    confidence: float
    cosine: float = 0.0


@dataclass(frozen=True, slots=True)
class AlignedPair:
    """An untranslated sentence has no ids on the other side, and no scores."""

    source: str
    target: str
    source_ids: list[int]
    target_ids: list[int]
    score: float | None
    bleu: float | None
    cosine: float | None
    manhattan: float | None
    confidence: float
    accepted: bool
    reasons: list[str]
    estimated: bool = False  # whether `fast` estimated the scores
    quality: float | None = None  # the probability that the pair is a good translation
    evidence: list[Evidence] = field(default_factory=list)

    # When each side of subtitles begins and ends, in milliseconds.
    source_times: list[int] | None = None
    target_times: list[int] | None = None

    @property
    def link(self) -> Link:
        return Link(tuple(self.source_ids), tuple(self.target_ids))
