"""Text to sentence and token vectors, in tight batches and at any length."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from tokenizers import Encoding, Tokenizer

from aligner.arrays import Floats, Ints, normalized
from aligner.embedding.backends import Backend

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
    # Of ordinary text in many languages: what all vectors share, and so tells nothing.
    token_mean: Floats = field(default_factory=lambda: np.zeros(1, np.float32))
    sentence_mean: Floats = field(default_factory=lambda: np.zeros(1, np.float32))

    def tokenize(self, texts: Sequence[str]) -> list[Encoding]:
        # The tokenizer refuses lone surrogates; one character for one keeps the offsets true.
        valid = [text.encode(errors="replace").decode() for text in texts]
        encodings: list[Encoding] = self.tokenizer.encode_batch(valid, add_special_tokens=False)
        return encodings

    def embed(self, texts: Sequence[str]) -> Iterator[tuple[int, Embedding]]:
        """Each text's index and embedding, in the order in which they are ready."""
        with ThreadPoolExecutor(self.backend.workers) as pool:
            for start in range(0, len(texts), _TEXTS_SORTED_TOGETHER):
                encodings = self.tokenize(texts[start : start + _TEXTS_SORTED_TOGETHER])
                ids = dict(enumerate((encoding.ids for encoding in encodings), start))
                for done in pool.map(self._embed_batch, self._batches(ids)):
                    yield from done

    def _batches(self, ids: dict[int, list[int]]) -> Iterator[dict[int, list[int]]]:
        # A small job is still spread over every worker.
        budget = min(self.backend.batch_tokens, sum(map(len, ids.values())) // self.backend.workers)
        batch: dict[int, list[int]] = {}
        longest = 0
        for index in sorted(ids, key=lambda index: -len(ids[index])):
            if batch and (len(batch) + 1) * longest > budget:
                yield batch
                batch = {}
            if not batch:
                longest = max(len(ids[index]), 1)
            batch[index] = ids[index]
        yield batch

    def _embed_batch(self, batch: dict[int, list[int]]) -> list[tuple[int, Embedding]]:
        windows = {index: self._windows(ids) for index, ids in batch.items()}
        rows = [
            self.frame.before + part + self.frame.after or [0] for parts in windows.values() for part in parts
        ]
        step = max(1, self.backend.batch_tokens // self.frame.window, len(batch))
        outputs = (
            output
            for start in range(0, len(rows), step)
            for output in zip(*self.backend.run(rows[start : start + step]), strict=True)
        )
        embedded = []
        for index, parts in windows.items():
            vectors, tokens = [], []
            for part, (vector, states) in zip(parts, outputs, strict=False):
                vectors.append(normalized(vector))
                tokens.append(states[len(self.frame.before) :][: len(part)])
            whole = normalized(np.sum(vectors, axis=0))
            embedded.append(
                (index, Embedding(whole, np.concatenate(tokens), np.array(batch[index], np.int32)))
            )
        return embedded

    def _windows(self, ids: list[int]) -> list[list[int]]:
        """Equal parts that each fit the model, so that all of a long text counts."""
        count = max(1, -(-len(ids) // self.frame.window))
        return [
            ids[start:end] for start, end in pairwise(len(ids) * part // count for part in range(count + 1))
        ]
