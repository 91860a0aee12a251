"""Quality benchmarks see the same sentences many times over. Never use this when timing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from unittest.mock import patch

from aligner.alignment.methods import prepare
from aligner.embedding.encoder import Embedding, Encoder

remembered: dict[tuple[bytes, str], Embedding] = {}


@contextmanager
def remembering_embeddings() -> Iterator[None]:
    prepare()  # a conversion under the patch would put half-precision means into the cache
    embed = Encoder.embed

    def embed_new(encoder: Encoder, texts: Sequence[str]) -> Iterator[tuple[int, Embedding]]:
        which = encoder.token_mean[:4].tobytes()
        missing = [text for text in texts if (which, text) not in remembered]
        for index, found in embed(encoder, missing):
            remembered[which, missing[index]] = Embedding(found.vector, found.tokens.astype("f2"), found.ids)
        return enumerate(remembered[which, text] for text in texts)

    with patch.object(Encoder, "embed", embed_new):
        yield
