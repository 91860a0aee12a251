"""A parallel student's network and its loss. `translation/models/parallel.py` serves it."""

import math
from collections.abc import Sequence

import torch
from torch.nn import functional

from aligner.training.data.examples import IGNORED, Example
from aligner.training.data.units import Unit
from aligner.training.network.loss import Tally
from aligner.translation.models.families import Seq2Seq
from aligner.translation.models.parallel import BLANK

_SLOT_WIDTH = 256
_SLOTS_A_UNIT = 2  # the spare ones stay empty, and leave room to reorder


class Head(torch.nn.Module):
    """Splits each state into slots. A gate says whether a slot is filled, and a softmax with what."""

    def __init__(self, table: torch.Tensor, units: Sequence[Unit], examples: Sequence[Example]) -> None:
        super().__init__()
        written = torch.tensor([unit for example in examples for unit in example.target])
        units_a_token = len(written) / sum(len(example.source) for example in examples)
        slots = max(2, math.ceil(_SLOTS_A_UNIT * units_a_token))
        width = min(_SLOT_WIDTH, table.shape[1])
        self.split = torch.nn.Linear(table.shape[1], slots * width)
        self.gate = torch.nn.Linear(width, 1)
        self.words = torch.nn.Linear(width, len(units) - 1)

        # A word starts from the teacher's embeddings of its pieces, so that a rare one is near its like.
        meanings = torch.stack([table[list(unit)].mean(0) for unit in units[1:]])
        meanings = functional.normalize(meanings - meanings.mean(0))
        axes = torch.linalg.eigh(meanings.T @ meanings).eigenvectors[:, -width:]
        self.words.weight.data = 2 * functional.normalize(meanings @ axes)
        self.split.weight.data = 0.5 * self.split.weight.data + 0.15 * axes.T.repeat(slots, 1)
        frequencies = torch.bincount(written, minlength=len(units))[1:].log1p()
        self.words.bias.data = frequencies - frequencies.mean()

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        """Each slot's log-probabilities, the blank's first."""
        scaled = functional.rms_norm(states, states.shape[-1:])
        slots = self.split(scaled).view(len(states), -1, self.gate.in_features)
        gate, words = self.gate(slots).float(), self.words(slots).float().log_softmax(-1)
        return torch.cat([functional.logsigmoid(-gate), words + functional.logsigmoid(gate)], -1)


class OnePass(torch.nn.Module):
    def __init__(self, encoder: Seq2Seq, head: Head) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def forward(self, input_ids: torch.Tensor, attention_mask: torch.Tensor) -> torch.Tensor:
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        log_probabilities: torch.Tensor = self.head(states)
        return log_probabilities


class OnePassObjective:
    def loss(self, network: OnePass, batch: dict[str, torch.Tensor]) -> torch.Tensor:
        losses, lengths = _losses(network, batch)
        return losses.sum() / lengths.sum()

    def tally(self, network: OnePass, batch: dict[str, torch.Tensor]) -> Tally:
        """No slot has one right unit, so a unit counts as right by its mean probability in its sentence."""
        losses, lengths = _losses(network, batch)
        right = lengths * torch.exp(-losses / lengths.clamp(min=1))
        return Tally(float(right.sum()), float(losses.sum()), int(lengths.sum()))


def _losses(network: OnePass, batch: dict[str, torch.Tensor]) -> tuple[torch.Tensor, torch.Tensor]:
    """Each target's CTC loss, which is 0 if it is too long for its slots, and its length."""
    mask, wanted = batch["attention_mask"], batch["labels"] != IGNORED
    slots = network(batch["input_ids"], mask).transpose(0, 1)
    slot_counts, lengths = mask.sum(1) * (len(slots) // mask.shape[1]), wanted.sum(1)
    targets = batch["labels"][wanted]
    return functional.ctc_loss(
        slots, targets, slot_counts, lengths, BLANK, "none", zero_infinity=True
    ), lengths
