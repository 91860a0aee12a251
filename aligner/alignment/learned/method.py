"""The learned method: fitted networks score each candidate, and each sentence's being left out."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from aligner.alignment.learned.features import Features, describe
from aligner.alignment.search.candidates import Shortlist
from aligner.alignment.search.decoder import surest_path
from aligner.alignment.search.lattice import Lattice
from aligner.alignment.search.side import Store
from aligner.arrays import Floats, Ints
from aligner.embedding.encoder import Encoder
from aligner.embedding.loading import first_layers
from aligner.embedding.store import EmbeddingStore
from aligner.embedding.word_store import WordStore
from aligner.embedding.word_table import WordTable
from aligner.runtime.progress import Progress
from aligner.scoring.fitted.network import Network
from aligner.scoring.fitted.storage import Fitted

NETWORK_NAMES = ("links", "skips")

_ROWS_AT_ONCE = 4096


@dataclass(frozen=True)
class Learned:
    whole_encoder: Encoder
    fitted: Fitted
    word_table: WordTable | None = None  # With one, sentences are read word by word, as `fast` does.

    @property
    def name(self) -> str:
        return f"learned{'-fast' if self.word_table else ''}@{self.fitted.digest}"

    @property
    def encoder(self) -> Encoder:
        """The layers that read whole sentences. They are loaded only when they are needed."""
        return first_layers(self.whole_encoder, self.fitted.depth)

    @property
    def networks(self) -> dict[str, Network]:
        """Empty where none are fitted to this way of reading."""
        stored = self.fitted.networks
        return {name: stored[key] for name in NETWORK_NAMES if (key := self.stored_as(name)) in stored}

    def stored_as(self, name: str) -> str:
        """Networks for word vectors are named after their table, since they suit no other."""
        return f"{name}@{self.word_table.digest}" if self.word_table else name

    def new_store(self) -> Store:
        return WordStore(self.word_table) if self.word_table else EmbeddingStore(self.encoder)

    def scores(self, candidates: Shortlist, progress: Progress) -> Floats:
        return fitted_scores(self.networks, candidates.lattice, describe(candidates, progress))

    def path(self, lattice: Lattice, scores: Floats, confidence: Floats) -> Ints:
        return surest_path(lattice, confidence)


def fitted_scores(networks: Mapping[str, Network], lattice: Lattice, features: Features) -> Floats:
    network = networks["links"].widened(features.link_columns)
    links = [
        network(features.both_ways(slice(start, start + _ROWS_AT_ONCE))).sum(axis=0)
        for start in range(0, np.count_nonzero(lattice.two_sided) + 1, _ROWS_AT_ONCE)
    ]
    return lattice.edge_values(np.concatenate(links), networks["skips"](features.skips))
