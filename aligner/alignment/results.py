"""What aligning and mining return."""

from dataclasses import dataclass
from typing import NamedTuple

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

    @property
    def link(self) -> Link:
        return Link(tuple(self.source_ids), tuple(self.target_ids))


@dataclass(frozen=True)
class AlignmentStats:
    """Counted over all links, before `left_out` of them were dropped at the caller's wish."""

    links: int
    accepted: int
    source_only: int  # sentences with no counterpart
    target_only: int
    left_out: int
    warnings: list[str]


@dataclass(frozen=True)
class Alignment:
    source_lang: str
    target_lang: str
    source_sentences: list[str]
    target_sentences: list[str]
    # Each sentence's start and end, in characters of the text given; None where a list was given.
    source_offsets: list[tuple[int, int]] | None
    target_offsets: list[tuple[int, int]] | None
    pairs: list[AlignedPair]
    stats: AlignmentStats
    signature: str
