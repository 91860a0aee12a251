"""What the whole encoder finds in pairs, kept on disk, so that a refit takes seconds."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aligner.arrays import Floats
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.scoring.fused import cosine_similarity, manhattan_similarity
from aligner.scoring.tokens import token_matches

_PAIRS_AT_ONCE = 2000


class Exact(NamedTuple):
    cosine: float
    manhattan: float
    matches: tuple[Floats, Floats]


def exact_measures(pairs: Sequence[tuple[str, str]], cache: Path) -> list[Exact]:
    """`cache` is a file that only this function writes."""
    known = pickle.loads(cache.read_bytes()) if cache.exists() else {}
    missing, encoder = [pair for pair in dict.fromkeys(pairs) if pair not in known], load_encoder()
    with EmbeddingStore(encoder) as store:
        for start in range(0, len(missing), _PAIRS_AT_ONCE):
            part = missing[start : start + _PAIRS_AT_ONCE]
            store.add(text for pair in part for text in pair)
            for pair in part:
                source, target = store[pair[0]], store[pair[1]]
                known[pair] = (
                    float(cosine_similarity(source.vector, target.vector)),
                    float(manhattan_similarity(source.vector, target.vector)),
                    token_matches(source, target, encoder),
                )
            cache.with_suffix(".partial").write_bytes(pickle.dumps(known))
            cache.with_suffix(".partial").replace(cache)
    return [Exact(*known[pair]) for pair in pairs]
