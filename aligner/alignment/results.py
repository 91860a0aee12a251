"""What aligning and mining return."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from aligner.alignment.export import alignment_writer
from aligner.alignment.pairs import AlignedPair
from aligner.runtime.paths import StrPath, as_paths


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

    @property
    def warnings(self) -> list[str]:
        return self.stats.warnings

    def narrowed(self, *, accepted_only: bool, min_confidence: float) -> Self:
        wanted = [
            pair
            for pair in self.pairs
            if pair.confidence >= min_confidence and (pair.accepted or not accepted_only)
        ]
        left_out = self.stats.left_out + len(self.pairs) - len(wanted)
        return replace(self, pairs=wanted, stats=replace(self.stats, left_out=left_out))

    def save(
        self, paths: StrPath | Sequence[StrPath], *, format: str | None = None, document: str | None = None
    ) -> int:
        """Write the pairs with their verdicts, in the format that the file's name says.

        Returns how many one-sided links the format has no place for.
        """
        with alignment_writer(as_paths(paths), (self.source_lang, self.target_lang), format) as write:
            return write(self, document)
