"""The settings that the caller left open, chosen from the corpus and the parent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from aligner.training.data.examples import Example, in_batches
from aligner.training.options import TrainingOptions
from aligner.translation.models.families import Trainable

_BATCH_TOKENS, _SMALLEST_BATCH_TOKENS, _FEWEST_BATCHES = 2048, 256, 30
_EPOCHS, _EPOCHS_FOR_A_NEW_LANGUAGE = 2, 6
_FEWEST_STEPS, _MOST_EPOCHS = 100, 30
_RATE_FOR_A_NEW_LANGUAGE, _RATE_FOR_RANDOM_WEIGHTS = 6e-3, 2e-2
_FASTER_IF_PRUNED = 2
_EVALUATIONS, _LONGEST_INTERVAL, _SHORTEST_INTERVAL = 10, 500, 10


@dataclass(frozen=True)
class Schedule:
    batches: list[list[Example]]
    batch_tokens: int
    steps: int
    interval: int  # steps from one evaluation and checkpoint to the next
    learning_rate: float
    dropout: float


class Pace(NamedTuple):
    epochs: float
    learning_rate: float


def usual_pace(options: TrainingOptions, family: Trainable, *, is_new: bool) -> Pace:
    """`is_new`: the network has a language to learn, not only a domain."""
    if options.random_weights:
        return Pace(_EPOCHS_FOR_A_NEW_LANGUAGE, _RATE_FOR_RANDOM_WEIGHTS)
    if is_new:
        return Pace(_EPOCHS_FOR_A_NEW_LANGUAGE, _RATE_FOR_A_NEW_LANGUAGE)
    return Pace(_EPOCHS, family.learning_rate * (_FASTER_IF_PRUNED if options.decoder_layers else 1))


def plan(examples: Sequence[Example], options: TrainingOptions, usual: Pace) -> Schedule:
    total = sum(len(source) + len(target) for source, target in examples)
    tokens = options.batch_tokens or max(_SMALLEST_BATCH_TOKENS, min(_BATCH_TOKENS, total // _FEWEST_BATCHES))
    batches = in_batches(examples, tokens, options.seed)
    epochs = options.epochs or max(usual.epochs, min(_MOST_EPOCHS, _FEWEST_STEPS / len(batches)))
    steps = options.steps or math.ceil(epochs * len(batches))
    # Dropout slows learning, and pays only once pairs are seen again and again.
    usual_dropout = 0.1 if steps > _EPOCHS * len(batches) else 0.0
    return Schedule(
        batches,
        tokens,
        steps,
        max(_SHORTEST_INTERVAL, min(_LONGEST_INTERVAL, math.ceil(steps / _EVALUATIONS))),
        options.learning_rate or usual.learning_rate,
        usual_dropout if options.dropout is None else options.dropout,
    )
