"""What the learned method knows about each candidate. Nothing here names a language or a side."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from aligner.alignment.learned.cues import ENDINGS, LETTER_SHARE, MARKS, OPENINGS, UNPUNCTUATED, cue_table
from aligner.alignment.learned.link_words import FORMAT_1_COLUMNS, FORMAT_2_COLUMNS
from aligner.alignment.learned.word_evidence import SideEvidence, word_evidence
from aligner.alignment.search.candidates import Shortlist
from aligner.alignment.search.lattice import Spans
from aligner.alignment.search.side import Side
from aligner.arrays import Floats, around
from aligner.runtime.progress import Progress

_STYLE_REACH = 60  # sentences
_PRIOR_TOKENS = 20
_USUAL_SUPPORT, _USUAL_WEIGHT = np.array([2.6, 0.48, 0.54]), 0.5


class LinkColumns(NamedTuple):
    """A row for each two-sided link."""

    shared: Floats
    source: Floats
    target: Floats


class Features(NamedTuple):
    """Fitted networks know the columns by their order. So new ones go last, where older networks end."""

    links: tuple[LinkColumns, ...]  # the columns that each format of fitted weights brought
    skips: Floats  # a row for each of the source's sentences, then for each of the target's

    @property
    def link_columns(self) -> int:
        return sum(part.shape[1] for group in self.links for part in group)

    def both_ways(self, rows: slice = slice(None)) -> Floats:
        """The links seen from the source, and from the target. A link's score is the sum of the two."""
        groups = [LinkColumns(*(part[rows] for part in group)) for group in self.links]
        forward = [part for each in groups for part in (each.shared, each.source, each.target)]
        backward = [part for each in groups for part in (each.shared, each.target, each.source)]
        return np.stack([np.hstack(forward), np.hstack(backward)])


def describe(candidates: Shortlist, progress: Progress) -> Features:
    two_sided = candidates.lattice.two_sided
    links, probability = candidates.lattice[two_sided], candidates.probability[two_sided]
    evidence = word_evidence(links, candidates.source, candidates.target, progress)
    source = _View.of(candidates.source, links.source, links.target, probability, evidence.source)
    target = _View.of(candidates.target, links.target, links.source, probability, evidence.target)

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
    format_1 = LinkColumns(shared, source.of_links(-deviation), target.of_links(deviation))

    cuts = np.sqrt(evidence.at_cuts)
    excess = _excess_tokens(source.token_counts, target.token_counts, probability)
    format_2 = LinkColumns(
        _columns(cuts[..., 0, 0], cuts[..., 1, 1], np.log(probability) / 4, np.log1p(excess**2)),
        _columns(cuts[..., 0, 1], source.of_edges(), excess.clip(-6, 6)),
        _columns(cuts[..., 1, 0], target.of_edges(), -excess.clip(-6, 6)),
    )
    return Features((format_1, format_2), np.concatenate([source.of_skips(), target.of_skips()]))


def _excess_tokens(source: Floats, target: Floats, probability: Floats) -> Floats:
    """How much too long each link's source is. This counts tokens, where the length model counts letters."""
    scale = np.sqrt((probability @ target + _PRIOR_TOKENS) / (probability @ source + _PRIOR_TOKENS))
    excess: Floats = (source * scale - target / scale) / np.sqrt(source + target + 4)
    return excess


@dataclass(frozen=True)
class _View:
    """The candidates, seen from one side."""

    spans: Spans
    evidence: SideEvidence
    size: Floats  # from here on, a row for each sentence
    cues: Floats
    style: Floats  # how the translator works nearby: how closely, and how often merging and splitting
    support: Floats  # the sentence's best evidence, over what is usual there

    @classmethod
    def of(cls, side: Side, spans: Spans, other: Spans, probability: Floats, evidence: SideEvidence) -> Self:
        link, sentence, _ = spans.members()
        linked, merged, split = (
            np.bincount(sentence, (probability * flag)[link], len(side))
            for flag in (1, spans.size > 1, other.size > 1)
        )
        # Only translated sentences count, or a text with gaps would pass for a free translation.
        sums = around(
            _columns(evidence.support * linked[:, None] ** 2, linked**2, merged, split, linked),
            _STYLE_REACH,
            _STYLE_REACH,
        )
        prior = _USUAL_WEIGHT / min(len(side), 2 * _STYLE_REACH)
        usual = (sums[:, :3] + prior * _USUAL_SUPPORT) / (sums[:, 3:4] + prior)
        style = _columns(usual, sums[:, 4:6] / (sums[:, 6:] + 4 * prior), sums[:, 6])
        return cls(
            spans,
            evidence,
            np.log1p(side.token_counts),
            cue_table(side.texts),
            style,
            evidence.support / usual,
        )

    @property
    def endings(self) -> Floats:
        return self.cues[self.spans.stop - 1, ENDINGS]

    @property
    def openings(self) -> Floats:
        return self.cues[self.spans.start, OPENINGS]

    @property
    def token_counts(self) -> Floats:
        return self.spans.total(np.expm1(self.size))

    def of_links(self, excess_length: Floats) -> Floats:
        spans, first = self.spans, self.spans.start
        return _columns(
            self.style[first],
            *(self.evidence.links[name] for name in FORMAT_1_COLUMNS),
            self.evidence.links["weakest_evidence"] / self.style[first, 0],
            self.evidence.links["weakest_inside"] / self.style[first, 1],
            _better_side(self.support[:, :2], 8)[first],
            np.clip(excess_length, -6, 6),
            spans.size - 1,
            spans.size == 1,
            spans.size == 2,
            np.log1p(self.token_counts),
            self.size[first],
            self.size[spans.stop - 1],
            spans.total(self.cues[:, LETTER_SHARE] < 0.5),
            self.endings,
            self.openings,
            Spans(first, spans.size - 1).total(self.cues[:, ENDINGS]),
            Spans(first + 1, spans.size - 1).total(self.cues[:, OPENINGS]),
        )

    def of_edges(self) -> Floats:
        """How each link begins and ends, and the sentences just outside it."""
        spans = self.spans
        cues, size = np.pad(self.cues, ((1, 1), (0, 0))), np.pad(self.size, 1)
        return _columns(
            *(self.evidence.links[name] for name in FORMAT_2_COLUMNS),
            np.log(spans.size.astype(np.float32)),
            size[spans.start],
            size[spans.stop + 1],
            cues[spans.start, ENDINGS],
            cues[spans.stop + 1, OPENINGS],
            around(self.cues[:, UNPUNCTUATED], _STYLE_REACH, _STYLE_REACH)[spans.start],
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
