"""Paragraph marks as hints, trusted as far as these two documents bear them out."""

import numpy as np

from aligner.alignment.search.candidates import Shortlist
from aligner.alignment.search.lattice import Spans
from aligner.alignment.structure.marks import PRIOR_LINKS, together_bonus
from aligner.arrays import Floats


def paragraph_bonus(candidates: Shortlist, confidence: Floats) -> Floats:
    """Log-odds to add to each link, from how the marks fall in a first alignment. No marks, no bonus."""
    two_sided = candidates.lattice.two_sided
    links, weight = candidates.lattice[two_sided], confidence[two_sided]
    marks = candidates.source.starts_paragraph, candidates.target.starts_paragraph
    source_opens, target_opens = marks[0][links.source_start], marks[1][links.target_start]
    rates = [(side.sum() + 0.5) / (len(side) + 1) for side in marks]

    # Do paragraphs begin together more often than by chance?
    bonus = together_bonus(2 * source_opens + target_opens, weight, rates)
    # Do links run across a paragraph break less often than by chance?
    for spans, side, rate in zip((links.source, links.target), marks, rates, strict=True):
        inner = Spans(spans.start + 1, spans.size - 1)
        breaks = inner.total(side)
        inner_rate = (weight @ breaks + PRIOR_LINKS * rate) / (weight @ inner.size + PRIOR_LINKS)
        bonus += breaks * np.log(inner_rate / rate) + (inner.size - breaks) * np.log(
            (1 - inner_rate) / (1 - rate)
        )

    bonuses = np.zeros(len(two_sided), np.float32)
    bonuses[two_sided] = bonus
    return bonuses


def has_paragraphs(candidates: Shortlist) -> bool:
    return all(
        0 < side.starts_paragraph[1:].sum() < len(side) - 1 for side in (candidates.source, candidates.target)
    )
