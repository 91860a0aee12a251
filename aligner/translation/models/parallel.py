"""A student that writes a sentence in one pass, with its teacher behind it.

Its encoder's state at each source token is split into a few slots. A slot holds a word, a piece of a word,
or nothing, and neighbours that hold the same are one: connectionist temporal classification (CTC).
"""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import ctranslate2
import numpy as np
from safetensors.numpy import load_file

from aligner.arrays import Floats, Ints, sigmoid
from aligner.embedding.backends import hidden_states
from aligner.embedding.blas import one_blas_thread
from aligner.translation.models.engine import Output, Search, Translator, Workers
from aligner.translation.models.tokenizer import END, detokenize
from aligner.translation.protection.guards import vet

STUDENT = "parallel"  # its folder, inside its teacher's served one
HEAD, WORDS = "head.safetensors", "words.json"
BIGRAMS = "bigrams"  # in the head's file: those of the training sources, sorted
BLANK = 0  # the unit of an empty slot, whose text is empty


def hashed_bigrams(tokens: Sequence[str]) -> list[int]:
    return [crc32(f"{first} {second}".encode()) for first, second in pairwise(["", *tokens])]


class Attempt(NamedTuple):
    output: Output
    confidence: float  # the share of its words that it expects to be right, times the source's familiarity

    def stands(self, min_confidence: float) -> bool:
        source, text, _ = self.output
        return not min_confidence or (self.confidence >= min_confidence and bool(vet(source, text)))


class ParallelStudent:
    def __init__(self, folder: Path, teacher: Translator) -> None:
        self._teacher, self.tokenizer = teacher, teacher.tokenizer
        listed = json.loads((folder / WORDS).read_bytes())
        self._units, self._familiar = listed["units"], frozenset(listed["familiar"])
        self._head = load_file(folder / HEAD)
        self._workers = Workers()
        self._encoder = ctranslate2.Encoder(str(folder), **self._workers.settings)
        if len(self._head["words.weight"]) != len(self._units) - 1:
            raise ValueError(f"{HEAD} does not suit {WORDS}")
        self._bigrams = self._head.pop(BIGRAMS)
        list(self.attempts(["."]))  # a damaged head fails now, and not in a request

    def translate(self, texts: Sequence[str], prompt: str, search: Search) -> Iterator[Output]:
        unsure = []
        for attempt in self.attempts(texts):
            if attempt.stands(search.min_confidence):
                yield attempt.output
            else:
                unsure.append(attempt.output.source)
        yield from self._teacher.translate(unsure, prompt, search)

    def attempts(self, texts: Sequence[str]) -> Iterator[Attempt]:
        """The student's own, in no particular order."""
        inputs = {text: [*self.tokenizer.tokenize(text), END] for text in texts}

        def run(batch: list[str]) -> list[Attempt]:
            tokens = [inputs[text] for text in batch]
            states = hidden_states(self._encoder, tokens)
            bounds = np.cumsum([len(each) for each in tokens[:-1]], dtype=int)
            chosen = (np.split(each, bounds) for each in self._choose(np.concatenate(states)))
            return list(map(self._attempt, batch, tokens, *chosen))

        with one_blas_thread():
            yield from self._workers.map(run, inputs)

    def _choose(self, states: Floats) -> tuple[Ints, Floats, Floats]:
        """For each state's slots: the unit, its probability, and the probability of any unit.

        Only the slots that are more likely filled than not pay for the vocabulary.
        """
        scaled = states / np.sqrt(np.square(states).mean(1, keepdims=True))
        slots = self._apply("split", scaled).reshape(len(states), -1, self._head["gate.weight"].shape[1])
        is_filled = (filled := sigmoid(self._apply("gate", slots)[..., 0])) > 0.5
        logits = self._apply("words", slots[is_filled])
        units, probabilities = np.full(is_filled.shape, BLANK), np.zeros_like(filled)
        units[is_filled] = logits.argmax(1) + 1
        logits -= logits.max(1, keepdims=True)
        probabilities[is_filled] = filled[is_filled] / np.exp(logits, out=logits).sum(1)
        return units, probabilities, filled

    def _apply(self, layer: str, inputs: Floats) -> Floats:
        outputs: Floats = inputs @ self._head[f"{layer}.weight"].T
        outputs += self._head[f"{layer}.bias"]
        return outputs

    def _attempt(
        self, source: str, tokens: list[str], units: Ints, chosen: Floats, filled: Floats
    ) -> Attempt:
        text = detokenize([self._units[unit] for unit, _ in groupby(units.ravel().tolist())])
        expected_right = float(chosen.sum() / (filled.sum() + 1e-6))
        return Attempt(Output(source, text, is_complete=True), expected_right * self._familiarity(tokens))

    def _familiarity(self, tokens: list[str]) -> float:
        """The share of the bigrams that training had. Known words in a new order make it sure, and wrong."""
        if not self._familiar.issuperset(tokens):
            return 0.0
        known, bigrams = self._bigrams, hashed_bigrams(tokens)
        return float(np.mean(known.take(known.searchsorted(bigrams), mode="clip") == bigrams))
