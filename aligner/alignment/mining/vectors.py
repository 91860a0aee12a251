"""The unit vectors by which a source's sentences and a target's are searched."""

import numpy as np

from aligner.alignment.search.side import centred
from aligner.arrays import Floats
from aligner.embedding.encoder import Encoder
from aligner.embedding.store import EmbeddingStore
from aligner.embedding.word_store import WordStore
from aligner.embedding.word_table import load_word_table
from aligner.runtime.progress import Progress


def sentence_vectors(
    encoder: Encoder, store: EmbeddingStore | None, progress: Progress, source: list[str], target: list[str]
) -> tuple[Floats, Floats]:
    """Token vectors are dropped at once, unless there is a `store` for them."""
    texts = source + target
    if store:
        store.add(texts, progress)
        return store.vectors(source), store.vectors(target)
    vectors = np.empty((len(texts), len(encoder.sentence_mean)), np.float32)
    for done, (index, embedding) in enumerate(encoder.embed(texts), 1):
        vectors[index] = embedding.vector
        progress("Embedding", done, len(texts))
    return vectors[: len(source)], vectors[len(source) :]


def word_vectors(
    encoder: Encoder, progress: Progress, source: list[str], target: list[str]
) -> tuple[Floats, Floats]:
    with WordStore(load_word_table(encoder)) as store:
        store.add(source + target, progress)
        return centred(source, store), centred(target, store)
