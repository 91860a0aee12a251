"""All that the structure of two documents says about their links."""

import numpy as np

from aligner.alignment.search.candidates import Shortlist
from aligner.alignment.structure.marks import heading_bonus, mark_bonus
from aligner.alignment.structure.times import time_bonus
from aligner.arrays import Floats


def has_structure(candidates: Shortlist) -> bool:
    return bool(candidates.source.places and candidates.target.places)


def structure_bonus(candidates: Shortlist, confidence: Floats) -> Floats:
    """Log-odds to add to each link, from how the structure falls in a first alignment."""
    two_sided = candidates.lattice.two_sided
    links, weight = candidates.lattice[two_sided], confidence[two_sided]
    source, target = (
        [side.places[index] for index in side.ids] for side in (candidates.source, candidates.target)
    )
    bonuses = np.zeros(len(two_sided), np.float32)
    if len(links):
        bonuses[two_sided] = sum(
            bonus(links, weight, source, target) for bonus in (heading_bonus, mark_bonus, time_bonus)
        )
    return bonuses
