"""Sentences as their words' rows in the word table, in the place of an EmbeddingStore."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from aligner.arrays import Floats, Ints, normalized
from aligner.embedding.word_table import WordRows, WordTable
from aligner.runtime.progress import Progress, silent

# A token that makes up this share of the text counts half in its sentences' vectors (Arora and others' SIF).
_COMMON_SHARE = 0.005
_PRIOR_TOKENS = 1000  # so that no word of a short text passes for a common one


class _Entry(NamedTuple):
    batch: WordRows
    index_in_batch: int
    vector: Floats


class WordStore:
    """Which words are common is judged among the texts that are added together."""

    def __init__(self, table: WordTable) -> None:
        self.table = table
        self.sentence_mean: Floats = np.zeros(table.width, np.float32)
        self._entries: dict[str, _Entry] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._entries.clear()

    def add(self, texts: Iterable[str], progress: Progress = silent) -> None:
        missing = [text for text in dict.fromkeys(texts) if text not in self._entries]
        batch = self.table.look_up(missing, progress)
        batch.vectors[:, 0] = 0  # The first dimension holds what all lone words share.
        shares = np.bincount(batch.rows, minlength=len(batch.vectors)) / (len(batch.rows) + _PRIOR_TOKENS)
        weights = (_COMMON_SHARE / (_COMMON_SHARE + shares)).astype(np.float32)
        sums = replace(batch, vectors=batch.vectors * weights[:, None]).sums()
        for index, vector in enumerate(normalized(sums, in_place=True)):
            self._entries[missing[index]] = _Entry(batch, index, vector)

    def tokens(self, text: str) -> Floats:
        batch, index, _ = self._entries[text]
        return batch.vectors[batch.rows_of(index)]

    def vectors(self, texts: Sequence[str]) -> Floats:
        rows = [self._entries[text].vector for text in texts]
        return np.array(rows, np.float32).reshape(-1, self.table.width)

    def ids(self, text: str) -> Ints:
        batch, index, _ = self._entries[text]
        return batch.keys[batch.rows_of(index)]
