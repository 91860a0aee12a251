"""Embeddings looked up by their text, so that repeated text is embedded once."""

from collections.abc import Iterable, Sequence
from tempfile import SpooledTemporaryFile
from threading import Lock
from typing import Self

import numpy as np

from aligner.arrays import Floats, Ints
from aligner.embedding.encoder import Embedding, Encoder
from aligner.progress import Progress, silent

_TOKEN_BYTES_IN_MEMORY = 256 * 2**20


class EmbeddingStore:
    """A book's token vectors take gigabytes, so past a limit they wait in an unnamed temporary file."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._entries: dict[str, tuple[Floats, Ints, int]] = {}
        self._tokens = SpooledTemporaryFile(_TOKEN_BYTES_IN_MEMORY)  # noqa: SIM115
        self._reading = Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._entries.clear()
        self._tokens.close()

    def add(self, texts: Iterable[str], progress: Progress = silent) -> None:
        missing = [text for text in dict.fromkeys(texts) if text not in self._entries]
        self._tokens.seek(0, 2)
        for done, (index, embedding) in enumerate(self.encoder.embed(missing), 1):
            self._entries[missing[index]] = (embedding.vector, embedding.ids, self._tokens.tell())
            self._tokens.write(embedding.tokens.astype(np.float16).tobytes())
            progress("Embedding", done, len(missing))

    def __getitem__(self, text: str) -> Embedding:
        vector, ids, position = self._entries[text]
        width = len(self.encoder.token_mean)
        with self._reading:
            self._tokens.seek(position)
            data = self._tokens.read(len(ids) * width * 2)
        return Embedding(
            vector, np.frombuffer(data, np.float16).reshape(len(ids), width).astype(np.float32), ids
        )

    def vectors(self, texts: Sequence[str]) -> Floats:
        rows = [self._entries[text][0] for text in texts]
        return np.array(rows, np.float32).reshape(len(rows), len(self.encoder.sentence_mean))

    def ids(self, text: str) -> Ints:
        return self._entries[text][1]
