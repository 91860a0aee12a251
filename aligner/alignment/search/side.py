"""One document as the search sees it."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from aligner.alignment.document import Document, Place
from aligner.arrays import Flags, Floats, Ints, normalized
from aligner.embedding.store import EmbeddingStore
from aligner.embedding.word_store import WordStore

Store = EmbeddingStore | WordStore

# A short document's own mean is mostly its content, so the encoder's counts as this many sentences.
_PRIOR_SENTENCES = 8


@dataclass(frozen=True)
class Side:
    """Parallel over the document's non-blank sentences, or over a selection of them."""

    ids: Ints  # positions in the caller's list
    texts: list[str]
    lengths: Ints  # in characters
    token_counts: Ints
    vectors: Floats  # centred, so that they say what sets a sentence apart; unit length
    starts_paragraph: Flags
    run: Ints  # the same for sentences that are adjacent in the document: only those may be merged
    store: Store

    places: Sequence[Place] = ()  # of all the document's sentences, by id

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def first_copy(self) -> Ints:
        """For each sentence, the first row that has the same text."""
        first: dict[str, int] = {}
        return np.array([first.setdefault(text, row) for row, text in enumerate(self.texts)], int)

    @cached_property
    def copy_run(self) -> Ints:
        """The same number for sentences in a row that have the same text."""
        return np.cumsum(np.diff(self.first_copy, prepend=0) != 0)

    @classmethod
    def of(cls, document: Document, store: Store, left_out: Container[int] = ()) -> Self:
        """The store must hold the document's sentences, but for those whose ids are `left_out`."""
        filled = document.filled
        rows = np.flatnonzero([index not in left_out for index in filled])
        ids = np.array(list(filled), int)[rows]
        texts = [filled[index] for index in ids.tolist()]
        return cls(
            ids=ids,
            texts=texts,
            lengths=np.array([len("".join(text.split())) for text in texts]),
            token_counts=np.array([len(store.ids(text)) for text in texts]),
            vectors=centred(texts, store),
            starts_paragraph=np.array(document.starts_paragraph, bool)[ids],
            run=_gaps_so_far(rows),
            store=store,
            places=document.places,
        )

    def select(self, rows: Ints) -> Self:
        if len(rows) == len(self):
            return self
        return replace(
            self,
            ids=self.ids[rows],
            texts=[self.texts[row] for row in rows],
            lengths=self.lengths[rows],
            token_counts=self.token_counts[rows],
            vectors=self.vectors[rows],
            starts_paragraph=self.starts_paragraph[rows],
            run=self.run[rows] + _gaps_so_far(rows),
        )


def centred(texts: list[str], store: Store) -> Floats:
    """Unit vectors without the texts' mean, which is their language and their topic."""
    vectors = store.vectors(texts)
    distinct = list({text: row for row, text in enumerate(texts)}.values())
    total = vectors[distinct].sum(axis=0) + _PRIOR_SENTENCES * store.sentence_mean
    vectors -= total / (len(distinct) + _PRIOR_SENTENCES)
    return normalized(vectors, in_place=True)


def _gaps_so_far(rows: Ints) -> Ints:
    return np.cumsum(np.diff(rows, prepend=rows[:1] - 1) != 1)
