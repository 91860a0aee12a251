"""What the learned method knows about each candidate. Nothing here names a language or a side."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from aligner.alignment.learned.cues import ENDINGS, LETTER_SHARE, MARKS, OPENINGS, cue_table
from aligner.alignment.learned.word_evidence import WEAKEST, Evidence, word_evidence
from aligner.alignment.search.candidates import Shortlist
from aligner.alignment.search.lattice import Spans
from aligner.alignment.search.side import Side
from aligner.arrays import Floats, around
from aligner.runtime.progress import Progress

_STYLE_REACH = 60  # sentences
_USUAL_SHOWING, _USUAL_WEIGHT = np.array([2.6, 0.48, 0.54]), 0.5


class Features(NamedTuple):
    """A row for each two-sided link in `shared`, `source` and `target`; in `skips`, for each sentence."""

    shared: Floats
    source: Floats
    target: Floats
    skips: Floats  # the source's sentences, then the target's


def describe(candidates: Shortlist, progress: Progress) -> Features:
    two_sided = candidates.lattice.two_sided
    links, probability = candidates.lattice[two_sided], candidates.probability[two_sided]
    evidence = word_evidence(links, candidates.source, candidates.target, progress)
    source = _View.of(candidates.source, links.source, links.target, probability, evidence[0])
    target = _View.of(candidates.target, links.target, links.source, probability, evidence[1])

    marks = [view.spans.total(view.cues[:, MARKS]) for view in (source, target)]
    shared = _columns(
        candidates.cosine[two_sided],
        candidates.length_cost[two_sided],
        (links.source_size > 1) & (links.target_size > 1),
        np.abs(np.sqrt(marks[0]) - np.sqrt(marks[1])),
        np.log1p(np.minimum(marks[0], marks[1])),
        np.minimum(source.endings, target.endings),
        np.minimum(source.openings, target.openings),
    )
    deviation = candidates.deviation[two_sided]
    return Features(
        shared,
        source.of_links(-deviation),
        target.of_links(deviation),
        np.concatenate([source.of_skips(), target.of_skips()]),
    )


@dataclass(frozen=True)
class _View:
    """The candidates, seen from one side."""

    spans: Spans
    evidence: Evidence
    size: Floats  # from here on, a row for each sentence
    cues: Floats
    style: Floats  # how the translator works nearby: how closely, and how often merging and splitting
    support: Floats  # the sentence's best evidence, over what is usual there

    @classmethod
    def of(cls, side: Side, spans: Spans, other: Spans, probability: Floats, evidence: Evidence) -> Self:
        link, sentence, _ = spans.members()
        linked, merged, split = (
            np.bincount(sentence, (probability * flag)[link], len(side))
            for flag in (1, spans.size > 1, other.size > 1)
        )
        # Only translated sentences count, or a text with gaps would pass for a free translation.
        sums = around(
            _columns(evidence.sentences * linked[:, None] ** 2, linked**2, merged, split, linked),
            _STYLE_REACH,
            _STYLE_REACH,
        )
        prior = _USUAL_WEIGHT / min(len(side), 2 * _STYLE_REACH)
        usual = (sums[:, :3] + prior * _USUAL_SHOWING) / (sums[:, 3:4] + prior)
        style = _columns(usual, sums[:, 4:6] / (sums[:, 6:] + 4 * prior), sums[:, 6])
        return cls(
            spans,
            evidence,
            np.log1p(side.token_counts),
            cue_table(side.texts),
            style,
            evidence.sentences / usual,
        )

    @property
    def endings(self) -> Floats:
        return self.cues[self.spans.stop - 1, ENDINGS]

    @property
    def openings(self) -> Floats:
        return self.cues[self.spans.start, OPENINGS]

    def of_links(self, excess_length: Floats) -> Floats:
        spans, first = self.spans, self.spans.start
        return _columns(
            self.style[first],
            self.evidence.links,
            self.evidence.links[:, WEAKEST] / self.style[first, :2],
            _better_side(self.support[:, :2], 8)[first],
            np.clip(excess_length, -6, 6),
            spans.size - 1,
            spans.size == 1,
            spans.size == 2,
            np.log1p(spans.total(np.expm1(self.size))),
            self.size[first],
            self.size[spans.stop - 1],
            spans.total(self.cues[:, LETTER_SHARE] < 0.5),
            self.endings,
            self.openings,
            Spans(first, spans.size - 1).total(self.cues[:, ENDINGS]),
            Spans(first + 1, spans.size - 1).total(self.cues[:, OPENINGS]),
        )

    def of_skips(self) -> Floats:
        padded = np.pad(self.support, ((1, 1), (0, 0)), "edge")
        return _columns(
            self.style,
            self.support,
            np.minimum(padded[:-2], padded[2:]),
            np.maximum(padded[:-2], padded[2:]),
            around(self.support, 2, 2),
            _better_side(self.support, 4),
            _better_side(self.support, 15),
            self.size,
            self.cues[:, : MARKS.start],
            self.cues[:, LETTER_SHARE],
        )


def _better_side(support: Floats, reach: int) -> Floats:
    """Is this a translated passage? At the edge of a gap, only one direction tells."""
    return np.maximum(around(support, reach, 0), around(support, 0, reach))


def _columns(*parts: NDArray[Any]) -> Floats:
    return np.column_stack([part.astype(np.float32, copy=False) for part in parts])
