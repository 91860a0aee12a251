"""Each distinct word goes alone through the encoder's first layers, once. A text is its words' rows."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from hashlib import blake2b
from importlib.resources import files
from itertools import count, groupby

import numpy as np
from numpy.typing import NDArray

from aligner.arrays import Floats, Ints, running_total
from aligner.embedding.encoder import Encoder
from aligner.embedding.loading import first_layers, load_encoder
from aligner.embedding.word_file import WordFile
from aligner.embedding.word_splitting import split_words
from aligner.errors import InputError
from aligner.runtime.kernels import kernel, summing_kernel
from aligner.runtime.model_cache import cache_folder
from aligner.runtime.progress import Progress, silent

DEPTH = 6

_CACHE_KIND = "words-v1"
_MAX_BYTES = 2**30
_WORDS_SAVED_TOGETHER = 4096


@dataclass(frozen=True)
class WordRows:
    """The tokens of some texts. The vectors of text `n` are `vectors[rows[offsets[n] : offsets[n + 1]]]`."""

    words: list[str]  # each distinct word
    sizes: Ints  # how many rows each of those has
    vectors: Floats  # a row for each token of each distinct word, without what all tokens share
    keys: Ints  # for each of those rows, a number that is the same in every batch
    rows: Ints
    offsets: Ints

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def rows_of(self, text: int) -> Ints:
        return self.rows[self.offsets[text] : self.offsets[text + 1]]

    def select(self, texts: Ints) -> "WordRows":
        sizes = np.diff(self.offsets)[texts]
        return replace(
            self, rows=self.rows[_ranges(self.offsets[texts], sizes)], offsets=running_total(sizes)
        )

    def sums(self) -> Floats:
        """Of each text's vectors."""
        return _sums(self.vectors, self.rows, self.offsets)


class WordTable:
    """`projection` has a row for each dimension that is kept. Without one, all are kept."""

    def __init__(self, encoder: Encoder, projection: Floats | None = None) -> None:
        self.encoder = encoder
        self._projection = None if projection is None else np.ascontiguousarray(projection, np.float32)
        self.width = len(encoder.token_mean if projection is None else projection)
        self._stored = np.dtype([("step", np.float32), ("steps", np.int8, self.width)])
        digest = blake2b(b"" if self._projection is None else self._projection.tobytes(), digest_size=4)
        self.digest = digest.hexdigest()  # Networks that are fitted to the vectors record it.
        name = f"{encoder.revision[:8]}-{self.digest}.sqlite"
        self._file = WordFile(cache_folder(_CACHE_KIND, encoder.name) / name, _MAX_BYTES)

    def look_up(self, texts: Iterable[str], progress: Progress = silent) -> WordRows:
        """A text's vectors depend neither on the other texts nor on what the table held before."""
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        words, ends = array("i"), [0]
        for text in texts:
            words.extend(map(numbers.__getitem__, split_words(text, self.encoder.tokenizer)))
            ends.append(len(words))
        keys = [_key(word) for word in numbers]
        values = self._values(dict(zip(keys, numbers, strict=True)), progress)
        stored = np.frombuffer(b"".join(map(values.__getitem__, keys)), self._stored)
        sizes = np.array([len(values[key]) for key in keys], int) // self._stored.itemsize
        return WordRows(
            words=list(numbers),
            sizes=sizes,
            vectors=stored["steps"] * stored["step"][:, None],
            keys=_ranges(np.array(keys, np.int64), sizes),
            rows=_ranges(running_total(sizes)[words], sizes[words]).astype(np.int32),
            offsets=running_total(sizes[words])[ends],
        )

    def _values(self, words: dict[int, str], progress: Progress) -> dict[int, bytes]:
        values = self._file.read(sorted(words))
        missing = sorted(words.keys() - values.keys(), key=lambda key: len(words[key]))
        for start in range(0, len(missing), _WORDS_SAVED_TOGETHER):
            keys = missing[start : start + _WORDS_SAVED_TOGETHER]
            embedded = {keys[index]: value for index, value in self._embed([words[key] for key in keys])}
            self._file.write(embedded)
            values |= embedded
            progress("Embedding", start + len(keys), len(missing))
        return values

    def _embed(self, words: Sequence[str]) -> Iterator[tuple[int, bytes]]:
        encoder = first_layers(self.encoder, DEPTH)
        before, after = encoder.frame.before, encoder.frame.after
        ids = [encoding.ids[: encoder.frame.window] for encoding in encoder.tokenize(words)]

        def run(batch: list[int]) -> list[tuple[int, bytes]]:
            _, states = encoder.backend.run([before + ids[word] + after for word in batch])
            tokens = np.stack(states)[:, len(before) :][:, : len(ids[batch[0]])] - encoder.token_mean
            return [(word, row.tobytes()) for word, row in zip(batch, self._compact(tokens), strict=True)]

        # Padding changes int8 rounding, so only words of one length share a batch.
        lengths, batches = [len(each) for each in ids], []
        for length, group in groupby(sorted(range(len(ids)), key=lengths.__getitem__), lengths.__getitem__):
            alike, size = list(group), max(1, encoder.backend.batch_tokens // (len(before + after) + length))
            batches += [alike[start : start + size] for start in range(0, len(alike), size)]
        with ThreadPoolExecutor(encoder.backend.workers) as pool:
            for outputs in pool.map(run, batches):
                yield from outputs

    def _compact(self, tokens: Floats) -> NDArray[np.void]:
        if self._projection is not None:
            tokens = _project(tokens.astype(np.float32), self._projection)
        stored = np.empty(tokens.shape[:2], self._stored)
        stored["step"] = np.abs(tokens).max(axis=2, initial=1e-9) / 127
        stored["steps"] = np.rint(tokens / stored["step"][..., None])
        return stored


def load_word_table(encoder: Encoder | None = None) -> WordTable:
    """The table that `fast` uses, with the shipped projection."""
    encoder = encoder or load_encoder()
    projection, encoder_mean = _shipped_projection()
    if not encoder.has_mean(encoder_mean):
        raise InputError(f"fast is fitted to LaBSE, and does not work with the encoder {encoder.name}")
    return WordTable(encoder, projection)


@cache
def _shipped_projection() -> tuple[Floats, Floats]:
    with (files("aligner.models") / "word_projection.npz").open("rb") as file, np.load(file) as stored:
        return stored["projection"].astype(np.float32), stored["encoder_mean"]


def _key(word: str) -> int:
    return int.from_bytes(blake2b(word.encode(), digest_size=8).digest(), signed=True)


def _ranges(starts: Ints, sizes: Ints) -> Ints:
    """The ranges with these starts and sizes, one after another."""
    ranges: Ints = np.repeat(starts - running_total(sizes)[:-1], sizes) + np.arange(sizes.sum())
    return ranges


@kernel
def _sums(vectors: Floats, rows: Ints, offsets: Ints) -> Floats:
    sums = np.zeros((len(offsets) - 1, vectors.shape[1]), np.float32)
    for text in range(len(sums)):
        for row in rows[offsets[text] : offsets[text + 1]]:
            for dimension in range(vectors.shape[1]):
                sums[text, dimension] += vectors[row, dimension]
    return sums


@summing_kernel
def _project(tokens: Floats, projection: Floats) -> Floats:
    """Unlike BLAS, this rounds a row the same way in a batch of any size."""
    projected = np.empty((tokens.shape[0], tokens.shape[1], len(projection)), np.float32)
    for word, token, kept in np.ndindex(projected.shape):
        total = np.float32(0)
        for dimension in range(tokens.shape[2]):
            total += tokens[word, token, dimension] * projection[kept, dimension]
        projected[word, token, kept] = total
    return projected
