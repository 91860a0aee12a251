"""The settings that the caller left open, chosen from the corpus and the parent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from aligner.training.data.examples import Example, in_batches
from aligner.training.options import TrainingOptions

_BATCH_TOKENS, _SMALLEST_BATCH_TOKENS, _FEWEST_BATCHES = 2048, 256, 30
_EPOCHS, _EPOCHS_FOR_A_NEW_LANGUAGE = 2, 6
_FEWEST_STEPS, _MOST_EPOCHS = 100, 30
_LEARNING_RATES = {"marian": 1e-3, "t5": 3e-3, "new language": 6e-3, "random weights": 2e-2}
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


def plan(examples: Sequence[Example], options: TrainingOptions, family: str, *, is_new: bool) -> Schedule:
    """`is_new`: the network has a language to learn, not only a domain."""
    total = sum(len(source) + len(target) for source, target in examples)
    tokens = options.batch_tokens or max(_SMALLEST_BATCH_TOKENS, min(_BATCH_TOKENS, total // _FEWEST_BATCHES))
    batches = in_batches(examples, tokens, options.seed)
    start = "random weights" if options.random_weights else "new language" if is_new else family
    usual_epochs = _EPOCHS if start == family else _EPOCHS_FOR_A_NEW_LANGUAGE
    is_pruned = start == family and options.decoder_layers
    epochs = options.epochs or max(usual_epochs, min(_MOST_EPOCHS, _FEWEST_STEPS / len(batches)))
    steps = options.steps or math.ceil(epochs * len(batches))
    # Dropout slows learning, and pays only once pairs are seen again and again.
    usual_dropout = 0.1 if steps > _EPOCHS * len(batches) else 0.0
    return Schedule(
        batches,
        tokens,
        steps,
        max(_SHORTEST_INTERVAL, min(_LONGEST_INTERVAL, math.ceil(steps / _EVALUATIONS))),
        options.learning_rate or _LEARNING_RATES[start] * (_FASTER_IF_PRUNED if is_pruned else 1),
        usual_dropout if options.dropout is None else options.dropout,
    )
