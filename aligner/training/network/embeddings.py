"""Rows for new tokens. Each starts near the known tokens that translate it in the corpus."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse

from aligner.training.data.examples import Example
from aligner.training.network.structure import embedding_tables
from aligner.translation.models.families import Seq2Seq, family_of

_MOST_LINKS = 10_000_000
_ITERATIONS = 6
_NOISE = 0.3  # of a row's length; it tells synonyms apart


def insert_rows(network: Seq2Seq, new: range, examples: Sequence[Example]) -> None:
    config = network.config
    size = config.vocab_size + len(new)
    meanings = _meanings(examples, new, size)
    for table in embedding_tables(network):
        old = table.detach()
        grown = torch.cat([old[: new.start], old.new_zeros(len(new), old.shape[1]), old[new.start :]])
        centre = old.mean(0)
        length = (old - centre).norm(dim=1).median()
        direction = _unit(torch.from_numpy(meanings @ (grown - centre).numpy()))
        grown[new.start : new.stop] = centre + length * _unit(
            direction + _NOISE * _unit(torch.randn_like(direction))
        )
        table.data = grown

    config.vocab_size = size
    family_of(network).follow_vocabulary(network)


def _unit(rows: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.normalize(rows, dim=1)


def _meanings(examples: Sequence[Example], new: range, size: int) -> sparse.csr_array:
    """IBM Model 1: a row for each new token, of how likely it is to stand for each known one."""
    # A link from each known token of a sentence to each new one opposite.
    news, knowns, places = ([np.empty(0, int)] for _ in range(3))
    links = place = 0
    for example in examples:
        for side, other in (example, example[::-1]):
            fresh = [token - new.start for token in side if token in new]
            known = [token for token in other[:-1] if token not in new] if fresh else []
            news.append(np.tile(np.array(fresh, int), len(known)))
            knowns.append(np.repeat(np.array(known, int), len(fresh)))
            places.append(np.repeat(np.arange(place, place + len(known)), len(fresh)))
            links, place = links + len(fresh) * len(known), place + len(known)
        if links > _MOST_LINKS:
            break
    cells, cell_of = np.unique(np.concatenate(news) * size + np.concatenate(knowns), return_inverse=True)
    rows, columns = np.divmod(cells, size)
    place_of = np.concatenate(places)
    probability = np.ones(len(cells))
    for _ in range(_ITERATIONS):
        weight = probability[cell_of]
        counts = np.bincount(cell_of, weight / np.bincount(place_of, weight)[place_of])
        probability = counts / np.bincount(rows, counts)[rows]
    return sparse.csr_array((probability.astype(np.float32), (rows, columns)), shape=(len(new), size))
