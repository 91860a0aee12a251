"""What the learned method knows about each candidate. Nothing here names a language or a side."""

from typing import NamedTuple

import numpy as np

from aligner.alignment.candidates import Shortlist
from aligner.alignment.cues import ENDINGS, LETTER_SHARE, MARKS, OPENINGS, cue_table
from aligner.alignment.lattice import Spans
from aligner.alignment.side import Side
from aligner.alignment.word_evidence import Evidence, word_evidence
from aligner.arrays import Floats, around
from aligner.progress import Progress


class Features(NamedTuple):
    """A row for each two-sided link in `shared`, `source` and `target`; in `skips`, for each sentence."""

    shared: Floats
    source: Floats
    target: Floats
    skips: Floats  # the source's sentences, then the target's


def describe(candidates: Shortlist, progress: Progress) -> Features:
    two_sided = candidates.lattice.two_sided
    links, source, target = candidates.lattice[two_sided], candidates.source, candidates.target
    source_evidence, target_evidence = word_evidence(links, source, target, progress)
    source_cues, target_cues = cue_table(source.texts), cue_table(target.texts)

    marks = links.source.total(source_cues[:, MARKS]), links.target.total(target_cues[:, MARKS])
    endings = source_cues[links.source.stop - 1, ENDINGS], target_cues[links.target.stop - 1, ENDINGS]
    openings = source_cues[links.source_start, OPENINGS], target_cues[links.target_start, OPENINGS]
    deviation = candidates.deviation[two_sided]
    shared = _columns(
        candidates.cosine[two_sided],
        candidates.length_cost[two_sided],
        (links.source_size > 1) & (links.target_size > 1),
        np.abs(np.sqrt(marks[0]) - np.sqrt(marks[1])),
        np.log1p(np.minimum(*marks)),
        np.minimum(*endings),
        np.minimum(*openings),
    )
    probability = candidates.probability[two_sided]
    source_habits = _habits(links.source, links.target, probability, len(source))
    target_habits = _habits(links.target, links.source, probability, len(target))
    return Features(
        shared,
        _one_side(links.source, source, source_cues, source_evidence, source_habits, -deviation),
        _one_side(links.target, target, target_cues, target_evidence, target_habits, deviation),
        np.concatenate(
            [
                _skips(source, source_cues, source_evidence, source_habits),
                _skips(target, target_cues, target_evidence, target_habits),
            ]
        ),
    )


def _habits(spans: Spans, other: Spans, probability: Floats, count: int) -> Floats:
    """How often, around each sentence, the translator seems to translate at all, to merge and to split."""
    shares = (spans.size, spans.size * (spans.size > 1), spans.size * (other.size > 1))
    return around(_columns(*(np.bincount(spans.start, probability * share, count) for share in shares)), 50)


def _one_side(
    spans: Spans, side: Side, cues: Floats, evidence: Evidence, habits: Floats, excess: Floats
) -> Floats:
    first, last = spans.start, spans.stop - 1
    inner = Spans(first, spans.size - 1)
    following = Spans(first + 1, spans.size - 1)
    return _columns(
        evidence.links,
        np.clip(excess, -6, 6),
        spans.size - 1,
        habits[first],
        spans.size == 1,
        spans.size == 2,
        np.log1p(spans.total(side.token_counts)),
        np.log1p(side.token_counts[first]),
        np.log1p(side.token_counts[last]),
        spans.total(cues[:, LETTER_SHARE] < 0.5),
        cues[last, ENDINGS],
        cues[first, OPENINGS],
        inner.total(cues[:, ENDINGS]),
        following.total(cues[:, OPENINGS]),
        # Is this a translated passage at all, and how freely?
        around(evidence.sentences[:, :2], 6)[first],
        around(evidence.sentences[:, :1], 50)[first],
    )


def _skips(side: Side, cues: Floats, evidence: Evidence, habits: Floats) -> Floats:
    showing = evidence.sentences
    before, after = (
        np.pad(showing, ((1, 0), (0, 0)), "edge")[:-1],
        np.pad(showing, ((0, 1), (0, 0)), "edge")[1:],
    )
    return _columns(
        showing,
        habits,
        np.minimum(before, after),
        np.maximum(before, after),
        around(showing, 3),
        around(showing, 10),
        np.log1p(side.token_counts),
        cues[:, : MARKS.start],
        cues[:, LETTER_SHARE],
    )


def _columns(*parts: np.ndarray) -> Floats:
    return np.column_stack([part.astype(np.float32, copy=False) for part in parts])
