"""The tokens that a student chooses from: scoring a whole vocabulary costs more than its decoder."""

from collections.abc import Iterator, Sequence

import torch

from aligner.training.data.examples import Example
from aligner.training.data.vocabulary import Vocabulary, pieces_of
from aligner.translation.models.families import Seq2Seq

_NEIGHBOURS = 16
_ROWS_AT_ONCE = 1024


def shortlist(network: Seq2Seq, vocabulary: Vocabulary, examples: Sequence[Example]) -> dict[str, list[str]]:
    """What each source token allows. The empty key holds what is always allowed.

    Single letters spell any word. A token's neighbours in the embedding table are itself, which copies a
    name, and its likely translations, which serve a word that the examples lack.
    """
    readable, writable = (
        [piece for piece in pieces_of(model) if piece in vocabulary.ids]
        for model in (vocabulary.source_model, vocabulary.target_model)
    )
    always = {vocabulary.tokens[index] for example in examples for index in example.target}
    always |= {piece for piece in writable if len(piece.lstrip("▁")) <= 1}
    table = network.get_input_embeddings().weight.detach()
    table = torch.nn.functional.normalize(table - table.mean(0))
    sources, targets = (table[[vocabulary.ids[piece] for piece in side]] for side in (readable, writable))
    return {"": sorted(always)} | {
        piece: [writable[index] for index in nearest if writable[index] not in always]
        for piece, nearest in zip(readable, _nearest(sources, targets), strict=True)
    }


def _nearest(rows: torch.Tensor, candidates: torch.Tensor) -> Iterator[list[int]]:
    for part in torch.split(rows, _ROWS_AT_ONCE):
        yield from (part @ candidates.T).topk(min(_NEIGHBOURS, len(candidates))).indices.tolist()
