"""Benchmarks and fitting see the same sentences many times over. Never use this when timing."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path
from threading import Lock
from unittest.mock import patch

import numpy as np

from aligner.alignment.methods import prepare
from aligner.embedding.encoder import Embedding, Encoder

_TEXTS_AT_ONCE = 2000


class _Memory:
    """One encoder's embeddings."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._using = database, Lock()
        database.execute("CREATE TABLE IF NOT EXISTS embeddings (text TEXT UNIQUE, vector, tokens, ids)")

    def __contains__(self, text: str) -> bool:
        return bool(self._row("1", text))

    def __getitem__(self, text: str) -> Embedding:
        vector, tokens, ids = map(np.frombuffer, self._row("vector, tokens, ids", text), ("f4", "f2", "i4"))
        return Embedding(vector, tokens.reshape(len(ids), -1 if len(ids) else len(vector)).astype("f4"), ids)

    def add(self, found: dict[str, Embedding]) -> None:
        rows = (
            (text, each.vector.astype("f4").tobytes(), each.tokens.astype("f2").tobytes(), each.ids.tobytes())
            for text, each in found.items()
        )
        with self._using, self._database:
            self._database.executemany("INSERT OR IGNORE INTO embeddings VALUES (?, ?, ?, ?)", rows)

    def _row(self, columns: str, text: str) -> tuple[bytes, ...]:
        with self._using:
            return self._database.execute(
                f"SELECT {columns} FROM embeddings WHERE text = ?", [text]
            ).fetchone()


@contextmanager
def remembering_embeddings(folder: Path | None = None) -> Iterator[None]:
    """In a `folder` they last from run to run, at 50 kB a sentence."""
    prepare()  # a conversion under the patch would put half-precision means into the cache
    embed, stack = Encoder.embed, ExitStack()
    if folder:
        folder.mkdir(parents=True, exist_ok=True)

    @cache
    def memory_of(name: str) -> _Memory:
        path = folder / f"{name}.sqlite" if folder else ""
        return _Memory(stack.enter_context(closing(sqlite3.connect(path, 600, check_same_thread=False))))

    def embed_new(encoder: Encoder, texts: Sequence[str]) -> Iterator[tuple[int, Embedding]]:
        memory = memory_of(encoder.token_mean[:4].tobytes().hex())
        missing = [text for text in dict.fromkeys(texts) if text not in memory]
        for start in range(0, len(missing), _TEXTS_AT_ONCE):
            part = missing[start : start + _TEXTS_AT_ONCE]
            memory.add({part[index]: found for index, found in embed(encoder, part)})
        return enumerate(memory[text] for text in texts)

    with stack, patch.object(Encoder, "embed", embed_new):
        yield
