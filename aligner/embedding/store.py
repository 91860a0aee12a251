"""Embeddings looked up by their text, so that repeated text is embedded once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import SpooledTemporaryFile, gettempdir
from threading import Lock
from typing import Self

import numpy as np

from aligner.arrays import Floats, Ints
from aligner.embedding.encoder import Embedding, Encoder
from aligner.runtime.progress import Progress, silent
from aligner.runtime.writing import naming_full_disk

_BYTES_IN_MEMORY = 64 * 2**20


class EmbeddingStore:
    """A book's token vectors take gigabytes, so past a limit all wait in an unnamed temporary file."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._entries: dict[str, tuple[Ints, int]] = {}
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._reading = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._entries.clear()
        with suppress(OSError):  # on a full disk, closing tries the failed write again
            self._file.close()

    def add(self, texts: Iterable[str], progress: Progress = silent) -> None:
        for _ in self.adding(texts, progress):
            pass

    def adding(self, texts: Iterable[str], progress: Progress = silent) -> Iterator[str]:
        """Each distinct text, as soon as it is stored. The encoder goes on while the caller works."""
        distinct = dict.fromkeys(texts)
        missing = [text for text in distinct if text not in self._entries]
        yield from [text for text in distinct if text in self._entries]
        for done, (index, embedding) in enumerate(self.encoder.embed(missing), 1):
            self._entries[missing[index]] = embedding.ids, self._file.seek(0, 2)
            self._write(embedding)
            progress("Embedding", done, len(missing))
            yield missing[index]

    def __getitem__(self, text: str) -> Embedding:
        ids, width = self.ids(text), len(self.encoder.token_mean)
        vector, tokens = self._read(text, len(ids) * width)
        return Embedding(vector, tokens.reshape(len(ids), width).astype(np.float32), ids)

    @property
    def sentence_mean(self) -> Floats:
        return self.encoder.sentence_mean

    def tokens(self, text: str) -> Floats:
        """The text's token vectors, without what all tokens share."""
        return self[text].tokens - self.encoder.token_mean

    def vectors(self, texts: Sequence[str]) -> Floats:
        rows = np.empty((len(texts), len(self.encoder.sentence_mean)), np.float32)
        for row, text in zip(rows, texts, strict=True):
            row[:] = self._read(text, 0)[0]
        return rows

    def ids(self, text: str) -> Ints:
        return self._entries[text][0]

    def _write(self, embedding: Embedding) -> None:
        with naming_full_disk(Path(gettempdir()), "TMPDIR"):
            self._file.write(embedding.vector.astype(np.float32).tobytes())
            self._file.write(embedding.tokens.astype(np.float16).tobytes())
            self._file.flush()

    def _read(self, text: str, token_values: int) -> tuple[Floats, Floats]:
        with self._reading:
            self._file.seek(self._entries[text][1])
            vector = np.frombuffer(self._file.read(4 * len(self.encoder.sentence_mean)), np.float32)
            return vector, np.frombuffer(self._file.read(2 * token_values), np.float16)
