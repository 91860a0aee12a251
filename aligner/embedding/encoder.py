"""Text to sentence and token vectors, in tight batches and at any length."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from tokenizers import Encoding, Tokenizer

from aligner.arrays import Floats, Ints, normalized
from aligner.embedding.backends import Backend
from aligner.embedding.batching import Batcher

# Sorting this many texts by length leaves little padding.
_TEXTS_SORTED_TOGETHER = 4096


@dataclass(frozen=True, slots=True)
class Embedding:
    vector: Floats  # unit length
    tokens: Floats  # a row for each token, special ones aside
    ids: Ints


@dataclass(frozen=True)
class Frame:
    """What the model expects around a text's tokens, and how many of those it takes at once."""

    before: list[int]
    after: list[int]
    window: int


@dataclass(frozen=True, eq=False)
class Encoder:
    name: str
    revision: str
    tokenizer: Tokenizer
    frame: Frame
    backend: Backend
    # The means over ordinary text in many languages. All vectors share them, so they carry no meaning.
    token_mean: Floats = field(default_factory=lambda: np.zeros(1, np.float32))
    sentence_mean: Floats = field(default_factory=lambda: np.zeros(1, np.float32))
    is_shared: bool = True

    def unshared(self) -> "Encoder":
        """The same model, with batches that depend neither on other callers nor on the number of cores."""
        return replace(self, is_shared=False)

    def has_mean(self, token_mean: Floats) -> bool:
        """Tells encoders apart by behaviour: a copy in a folder counts, and a retrained namesake does not."""
        ours, theirs = normalized(self.token_mean), normalized(token_mean)
        return ours.shape == theirs.shape and bool(ours @ theirs > 0.9999)

    def tokenize(self, texts: Sequence[str]) -> list[Encoding]:
        # The tokenizer refuses lone surrogates; one character for one keeps the offsets true.
        valid = [text.encode(errors="replace").decode() for text in texts]
        encodings: list[Encoding] = self.tokenizer.encode_batch(valid, add_special_tokens=False)
        return encodings

    def embed(self, texts: Sequence[str]) -> Iterator[tuple[int, Embedding]]:
        """Each text's index and embedding, in the order in which they are ready."""
        for start in range(0, len(texts), _TEXTS_SORTED_TOGETHER):
            ids = [encoding.ids for encoding in self.tokenize(texts[start : start + _TEXTS_SORTED_TOGETHER])]
            windows = [self._windows(each) for each in ids]
            longest_first = sorted(range(len(ids)), key=lambda index: -len(windows[index][0]))
            before, after = self.frame.before, self.frame.after
            rows = [before + part + after or [0] for index in longest_first for part in windows[index]]
            with closing(self._batcher.run(rows)) as outputs:
                for index in longest_first:
                    vectors, tokens = [], []
                    for part, (vector, states) in zip(windows[index], outputs, strict=False):
                        vectors.append(normalized(vector))
                        tokens.append(states[len(before) :][: len(part)])
                    whole = normalized(np.sum(vectors, axis=0))
                    yield (
                        start + index,
                        Embedding(whole, np.concatenate(tokens), np.array(ids[index], np.int32)),
                    )

    @cached_property
    def _batcher(self) -> Batcher:
        return Batcher(self.backend, spreads=self.is_shared)

    def _windows(self, ids: list[int]) -> list[list[int]]:
        """Equal parts that each fit the model, so that all of a long text counts."""
        count = max(1, -(-len(ids) // self.frame.window))
        return [
            ids[start:end] for start, end in pairwise(len(ids) * part // count for part in range(count + 1))
        ]
