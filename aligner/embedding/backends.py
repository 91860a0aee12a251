"""The two ways to run an encoder on a batch of token ids."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import ctranslate2
import numpy as np

from aligner.arrays import Floats
from aligner.runtime import hardware

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer


class Backend(Protocol):
    workers: int  # batches that are worth running at once
    fewest_batches: int  # into which small work is divided
    batch_tokens: int

    def run(self, batch: list[list[int]]) -> tuple[Floats, Sequence[Floats]]:
        """Each row's sentence vector, and its token vectors (any padding comes last)."""


def hidden_states(model: ctranslate2.Encoder, batch: Sequence[Sequence[int | str]]) -> list[Floats]:
    """Each row's token vectors, on the CPU and without padding."""
    output = model.forward_batch(batch).last_hidden_state
    if output.device != "cpu":
        output = output.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
    return [row[: len(tokens)] for row, tokens in zip(np.array(output), batch, strict=True)]


class Int8Backend:
    """CTranslate2, then the mean of the `pooled` positions, then the model's dense layers."""

    def __init__(
        self, folder: Path, pooled: slice, dense: Sequence[tuple[Floats, Floats, bool]] = ()
    ) -> None:
        device = hardware.device()
        # One batch to a core beats all cores on one batch, most of all on a busy machine.
        self.workers, self.batch_tokens = (hardware.cores(), 512) if device == "cpu" else (2, 8192)
        self.fewest_batches = hardware.batching_cores() if device == "cpu" else self.workers
        compute_type = "int8" if device == "cpu" else "auto"
        with hardware.fastest_instructions():
            self._model = ctranslate2.Encoder(
                str(folder), device, compute_type=compute_type, inter_threads=self.workers, intra_threads=1
            )
            self._model.forward_batch([[0]])
        self._pooled, self._dense = pooled, dense

    def run(self, batch: list[list[int]]) -> tuple[Floats, Sequence[Floats]]:
        states = hidden_states(self._model, batch)
        vectors = np.stack([row[self._pooled].sum(axis=0) / max(len(row[self._pooled]), 1) for row in states])
        for weight, bias, squashed in self._dense:
            # einsum, unlike BLAS, starts no threads that would spin against the encoder's.
            vectors = np.einsum("bi,oi->bo", vectors, weight) + bias
            vectors = np.tanh(vectors) if squashed else vectors
        return vectors, states


class LibraryBackend:
    """sentence-transformers itself, for models that cannot be converted."""

    workers = fewest_batches = 1
    batch_tokens = 2048

    def __init__(self, model: "SentenceTransformer") -> None:
        self._model: Any = model.eval()

    def run(self, batch: list[list[int]]) -> tuple[Floats, Sequence[Floats]]:
        import torch
        from torch.nn.utils.rnn import pad_sequence

        rows = [torch.tensor(ids, device=self._model.device) for ids in batch]
        with torch.inference_mode():
            if table := getattr(self._model[0], "embedding", None):  # static embeddings take one flat list
                starts = torch.tensor([0, *map(len, batch[:-1])], device=self._model.device).cumsum(0)
                output = self._model({"input_ids": torch.cat(rows), "offsets": starts})
                states = [table.weight[row] for row in rows]
            else:
                ids = pad_sequence(rows, True, self._model.tokenizer.pad_token_id or 0)
                mask = pad_sequence([torch.ones_like(row) for row in rows], True)
                output = self._model({"input_ids": ids, "attention_mask": mask})
                states = output["token_embeddings"]
            return (
                output["sentence_embedding"].float().cpu().numpy(),
                [row.float().cpu().numpy() for row in states],
            )
