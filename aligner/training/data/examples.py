"""Pairs as token ids, in the form in which a served model meets text, and in batches of like length."""

import random
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import regex
import torch

from aligner.pair import Pair
from aligner.training.data.vocabulary import Vocabulary
from aligner.translation.models.tokenizer import END, UNKNOWN
from aligner.translation.protection.masking import PLACEHOLDER, mask
from aligner.translation.protection.spans import plain

LONGEST_TOKENS = 256
IGNORED = -100

_NAME_OR_NUMBER = regex.compile(r"(?<![A-Za-z0-9])(?:[A-Z][A-Za-z]+|[0-9]+)(?![A-Za-z0-9])")
_PLACEHOLDER_LESSONS = 0.02  # for each pair


class Example(NamedTuple):
    source: list[int]
    target: list[int]


def encode(pairs: Iterable[Pair], vocabulary: Vocabulary, prompt: str) -> list[Example]:
    """Pairs too long for the model are left out: a cut pair would teach it to drop text."""
    can_read, can_write = cache(vocabulary.source.can_read), cache(vocabulary.target.can_read)
    prefix = vocabulary.source.tokenize_prompt(prompt)
    ids, writable = vocabulary.ids, set(vocabulary.writable)
    examples = []
    for pair in pairs:
        shown, wanted = _as_served(pair, can_read, can_write)
        source = [
            ids.get(token, ids[UNKNOWN]) for token in (*prefix, *vocabulary.source.tokenize(shown), END)
        ]
        tokens = (*vocabulary.target.tokenize(wanted), END)
        target = [ids[token if token in writable else UNKNOWN] for token in tokens]
        if max(len(source), len(target)) <= LONGEST_TOKENS:
            examples.append(Example(source, target))
    return examples


def _as_served(
    pair: Pair, can_read: Callable[[str], bool], can_write: Callable[[str], bool]
) -> tuple[str, str]:
    """Serving hides URLs and the like behind placeholders. So does training, where both sides have them."""
    source, target = mask((pair.source,), can_read), mask((pair.target,), can_write)
    names = {plain(parts): name for name, parts in source.hidden.items()}
    if sorted(names) != sorted(map(plain, target.hidden.values())):
        return pair.source, pair.target
    return source.text, PLACEHOLDER.sub(lambda found: names[plain(target.hidden[found[0]])], target.text)


def placeholder_lessons(pairs: Sequence[Pair]) -> list[Pair]:
    """A few pairs again, their shared names and numbers hidden, to teach the copying of placeholders."""
    lessons: list[Pair] = []
    for pair in pairs:
        if len(lessons) >= _PLACEHOLDER_LESSONS * len(pairs):
            break
        if shared := set(_NAME_OR_NUMBER.findall(pair.source)) & set(_NAME_OR_NUMBER.findall(pair.target)):
            lessons.append(Pair(_hiding(shared, pair.source), _hiding(shared, pair.target)))
    return lessons


def _hiding(words: set[str], text: str) -> str:
    names = {word: f"X{number}" for number, word in enumerate(sorted(words), 1)}
    return _NAME_OR_NUMBER.sub(lambda found: names.get(found[0], found[0]), text)


def in_batches(examples: Sequence[Example], tokens: int, seed: int = 0) -> list[list[Example]]:
    """Each of about `tokens` tokens, both sides and padding counted."""
    shuffled = random.Random(seed).sample(examples, len(examples))
    batches: list[list[Example]] = [[]]
    widths = (0, 0)
    for example in sorted(shuffled, key=_length_order):
        widths = max(widths[0], len(example.source)), max(widths[1], len(example.target))
        if batches[-1] and (len(batches[-1]) + 1) * sum(widths) > tokens:
            batches.append([])
            widths = len(example.source), len(example.target)
        batches[-1].append(example)
    return batches


def _length_order(example: Example) -> tuple[int, int]:
    """Source lengths run up and down in turn, so that a batch across two bands is even too."""
    band = len(example.target) // 2
    return band, len(example.source) * (-1) ** band


def collate(batch: Sequence[Example]) -> dict[str, torch.Tensor]:
    def padded(rows: Iterable[list[int]]) -> torch.Tensor:
        tensors = [torch.tensor(row) for row in rows]
        return torch.nn.utils.rnn.pad_sequence(tensors, batch_first=True, padding_value=IGNORED)

    sources = padded(example.source for example in batch)
    return {
        "input_ids": sources.clamp(min=0),
        "attention_mask": (sources != IGNORED).long(),
        "labels": padded(example.target for example in batch),
    }
