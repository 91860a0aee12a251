"""A loaded model: batches of short texts in, raw output out."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import ctranslate2
from sentencepiece import SentencePieceProcessor

from aligner.runtime.hardware import batching_cores, cores, device, fastest_instructions
from aligner.translation.models.conversion import TARGET_TOKENS
from aligner.translation.models.families import (
    SHARED_VOCABULARY,
    SOURCE_TOKENIZER,
    SOURCE_VOCABULARY,
    TARGET_TOKENIZER,
)
from aligner.translation.models.tokenizer import END, PAD, UNKNOWN, Tokenizer, detokenize

Result = TypeVar("Result")

DEFAULT_BEAM_SIZE, MAX_BEAM_SIZE = 4, 16
DEFAULT_MIN_CONFIDENCE = 0.5

_BATCH_TOKENS = 768
_MOST_WORKERS = 8


class Search(NamedTuple):
    """How hard a model tries."""

    beam_size: int = DEFAULT_BEAM_SIZE
    min_confidence: float = DEFAULT_MIN_CONFIDENCE  # below it, a parallel student's teacher takes over


USUAL_SEARCH = Search()


class Output(NamedTuple):
    source: str
    text: str
    is_complete: bool  # false when the model ran on to the length limit


class Translator(Protocol):
    tokenizer: Tokenizer

    def translate(self, texts: Sequence[str], prompt: str, search: Search) -> Iterator[Output]:
        """The texts' outputs, in no particular order."""


class Workers:
    """A model's steps are too small to share between threads: one batch a core is faster."""

    def __init__(self) -> None:
        is_cpu = device() == "cpu"
        self._count = min(cores(), _MOST_WORKERS) if is_cpu else 1
        self._fewest_batches = min(batching_cores(), _MOST_WORKERS) if is_cpu else 1
        self.settings: dict[str, Any] = {  # for CTranslate2
            "device": device(),
            "compute_type": "int8" if is_cpu else "default",  # a folder may come in floating point
            "inter_threads": self._count,
            "intra_threads": cores() // self._count,
        }

    def map(self, run: Callable[[list[str]], list[Result]], *groups: Mapping[str, Sized]) -> Iterator[Result]:
        """Each group has its texts' tokens. No batch mixes groups."""
        sizes = [{text: len(tokens) for text, tokens in group.items()} for group in groups]
        # Small enough for every worker to get a batch.
        budget = min(_BATCH_TOKENS, sum(sum(each.values()) for each in sizes) // self._fewest_batches)
        # Only one batch a worker is queued at a time, so that concurrent calls take turns.
        with ThreadPoolExecutor(self._count) as pool:
            for done in pool.map(run, [batch for each in sizes for batch in _batches(each, budget)]):
                yield from done


def _batches(sizes: Mapping[str, int], budget: int) -> list[list[str]]:
    """Of like length, longest first."""
    batches: list[list[str]] = []
    for text in sorted(sizes, key=sizes.__getitem__, reverse=True):
        if not batches or len(batches[-1]) * sizes[batches[-1][0]] >= budget:
            batches.append([])
        batches[-1].append(text)
    return batches


class Engine:
    """Beam search."""

    def __init__(self, folder: Path, patience: int = 1) -> None:
        self._patience = patience
        listing = SOURCE_VOCABULARY if (folder / SOURCE_VOCABULARY).exists() else SHARED_VOCABULARY
        with _naming(listing):
            vocabulary = json.loads((folder / listing).read_bytes())
        with _naming(SOURCE_TOKENIZER):
            self.tokenizer = Tokenizer((folder / SOURCE_TOKENIZER).read_bytes(), vocabulary)
        self._detokenize: Callable[[list[str]], str] = detokenize
        if (folder / TARGET_TOKENIZER).exists():  # it may spell rare letters as bytes
            with _naming(TARGET_TOKENIZER):
                self._detokenize = SentencePieceProcessor(str(folder / TARGET_TOKENIZER)).decode_pieces
        self._is_target_closed = (folder / TARGET_TOKENS).exists()
        # T5's decoder starts from this token, which puts it on any list of target tokens.
        self._suppressed = [[PAD]] if self._is_target_closed and PAD in vocabulary else None
        self._workers = Workers()
        with _naming("model.bin or config.json"), fastest_instructions():
            self._end = (
                [] if json.loads((folder / "config.json").read_bytes()).get("add_source_eos") else [END]
            )
            self._translator = ctranslate2.Translator(str(folder), **self._workers.settings)
            # An input with nothing before its end would not reach the model.
            self._translator.translate_batch([[UNKNOWN, END]], beam_size=1, max_decoding_length=1)

    def translate(self, texts: Sequence[str], prompt: str, search: Search) -> Iterator[Output]:
        prefix = self.tokenizer.tokenize_prompt(prompt)
        sources = {text: self.tokenizer.tokenize(text) for text in texts}

        def run(batch: list[str]) -> list[Output]:
            return self.translate_batch({text: sources[text] for text in batch}, prefix, search)

        return self._workers.map(run, {text: prefix + tokens for text, tokens in sources.items()})

    def translate_batch(
        self, sources: dict[str, list[str]], prefix: list[str], search: Search
    ) -> list[Output]:
        """`sources` has each text's tokens, and `prefix` the prompt's."""
        limits = [3 * len(tokens) + 10 for tokens in sources.values()]
        results = self._translator.translate_batch(
            [[*prefix, *tokens, *self._end] for tokens in sources.values()],
            beam_size=search.beam_size,
            patience=self._patience,
            max_decoding_length=max(limits),
            disable_unk=True,
            suppress_sequences=self._suppressed,
            use_vmap=self._is_target_closed,
        )
        return [
            Output(text, self._detokenize(result.hypotheses[0]), len(result.hypotheses[0]) < limit)
            for text, limit, result in zip(sources, limits, results, strict=True)
        ]


@contextmanager
def _naming(file: str) -> Iterator[None]:
    """The libraries' errors do not say which file they could not read."""
    try:
        yield
    except (RuntimeError, TypeError, ValueError) as error:
        raise ValueError(f"{file}: {error}") from error
