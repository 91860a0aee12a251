"""The learned method: fitted networks score each candidate, and each sentence's being left out."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from aligner.alignment.learned.features import Features, describe
from aligner.alignment.search.candidates import Shortlist
from aligner.alignment.search.decoder import surest_path
from aligner.alignment.search.lattice import Lattice
from aligner.arrays import Floats, Ints
from aligner.embedding.encoder import Encoder
from aligner.runtime.progress import Progress
from aligner.scoring.fitted.network import Network
from aligner.scoring.fitted.storage import Fitted

_ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class Learned:
    encoder: Encoder
    fitted: Fitted

    @property
    def name(self) -> str:
        return f"learned@{self.fitted.digest}"

    def scores(self, candidates: Shortlist, progress: Progress) -> Floats:
        return fitted_scores(self.fitted.networks, candidates.lattice, describe(candidates, progress))

    def path(self, lattice: Lattice, scores: Floats, confidence: Floats) -> Ints:
        return surest_path(lattice, confidence)


def fitted_scores(networks: Mapping[str, Network], lattice: Lattice, features: Features) -> Floats:
    parts = (
        slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(features.shared) + 1, _ROWS_AT_ONCE)
    )
    links = [
        networks["links"].either_way(features.shared[part], features.source[part], features.target[part])
        for part in parts
    ]
    return lattice.edge_values(np.concatenate(links), networks["skips"](features.skips))
