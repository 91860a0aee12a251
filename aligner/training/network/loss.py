"""Cross-entropy without the cost of a softmax over the whole vocabulary."""

from typing import NamedTuple, Protocol

import torch
from torch.nn import functional

from aligner.training.data.examples import IGNORED
from aligner.training.data.vocabulary import Vocabulary
from aligner.translation.models.families import Seq2Seq, family_of

_RIVALS = 2048
_SMOOTHING = 0.1


class Tally(NamedTuple):
    """Of a batch of dev examples."""

    right: float  # tokens
    loss: float  # summed over the tokens
    tokens: int


class Objective(Protocol):
    def loss(self, network: Seq2Seq, batch: dict[str, torch.Tensor]) -> torch.Tensor: ...

    def tally(self, network: Seq2Seq, batch: dict[str, torch.Tensor]) -> Tally: ...


class NextToken:
    def __init__(self, vocabulary: Vocabulary) -> None:
        ids = sorted(vocabulary.ids[token] for token in vocabulary.target_tokens)
        self._closed = torch.tensor(ids) if ids else None

    def loss(self, network: Seq2Seq, batch: dict[str, torch.Tensor]) -> torch.Tensor:
        logits, labels = self._predict(network, batch)
        # Smoothing over a shortlist would favour the very tokens that most need pushing down.
        return functional.cross_entropy(
            logits, labels, label_smoothing=_SMOOTHING * (self._closed is not None)
        )

    def tally(self, network: Seq2Seq, batch: dict[str, torch.Tensor]) -> Tally:
        logits, labels = self._predict(network, batch)
        loss = functional.cross_entropy(logits, labels, reduction="sum")
        return Tally(float((logits.argmax(1) == labels).sum()), float(loss), len(labels))

    def _predict(self, network: Seq2Seq, batch: dict[str, torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
        """Logits over the tokens that matter to this batch, and the labels' places among them."""
        labels = batch["labels"]
        states = _decoder_states(network, batch)[labels != IGNORED]
        labels = labels[labels != IGNORED]
        states, bias = family_of(network).before_output(network, states)
        table = network.get_output_embeddings().weight

        if self._closed is not None:
            columns = self._closed.to(labels.device)
        else:
            with torch.no_grad():
                everything = functional.linear(states, table, bias)
                nearest_to_winning = everything.sub_(everything.amax(1, keepdim=True)).amax(0)
                rivals = nearest_to_winning.topk(min(_RIVALS, len(table))).indices
            columns = torch.unique(torch.cat([rivals, labels]))
        logits = functional.linear(states, functional.embedding(columns, table))
        return logits.float() if bias is None else logits + bias[columns], torch.searchsorted(columns, labels)


def _decoder_states(network: Seq2Seq, batch: dict[str, torch.Tensor]) -> torch.Tensor:
    mask = batch["attention_mask"]
    encoded = network.get_encoder()(input_ids=batch["input_ids"], attention_mask=mask)
    decoded = network.get_decoder()(
        input_ids=network.prepare_decoder_input_ids_from_labels(batch["labels"]),
        encoder_hidden_states=encoded.last_hidden_state,
        encoder_attention_mask=mask,
        use_cache=False,
    )
    states: torch.Tensor = decoded.last_hidden_state
    return states
