"""A loaded model: batches of short texts in, raw output out."""

import json
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

import ctranslate2

from aligner.errors import AlignerError, ModelUnavailableError
from aligner.runtime.hardware import batching_cores, cores, device, fastest_instructions
from aligner.runtime.loaded_models import loaded
from aligner.runtime.model_cache import naming_damage, one_line
from aligner.runtime.progress import Progress
from aligner.translation.models.catalog import Model
from aligner.translation.models.conversion import (
    SOURCE_TOKENIZER,
    TARGET_TOKENS,
    convert_once,
    converted_folder,
)
from aligner.translation.models.tokenizer import END, PAD, UNKNOWN, Tokenizer, detokenize

_VOCABULARY = "shared_vocabulary.json"
_BATCH_TOKENS = 768
_MOST_WORKERS = 8
# The search ends once beam size times this many outputs are complete. A fine-tuned model is so sure of
# itself that its other beams are junk, which can all end before the right output does.
_FINE_TUNED_PATIENCE = 2


class Output(NamedTuple):
    source: str
    text: str
    is_complete: bool  # false when the model ran on to the length limit


class Engine:
    def __init__(self, folder: Path, patience: int = 1) -> None:
        self._patience = patience
        with _naming(_VOCABULARY):
            vocabulary = json.loads((folder / _VOCABULARY).read_bytes())
        with _naming(SOURCE_TOKENIZER):
            self.tokenizer = Tokenizer((folder / SOURCE_TOKENIZER).read_bytes(), vocabulary)
        self._is_target_closed = (folder / TARGET_TOKENS).exists()
        # T5's decoder starts from this token, which puts it on any list of target tokens.
        self._suppressed = [[PAD]] if self._is_target_closed and PAD in vocabulary else None
        # Decoding steps are too small to share between threads: one batch a core is faster.
        self._workers = min(cores(), _MOST_WORKERS) if device() == "cpu" else 1
        self._fewest_batches = min(batching_cores(), _MOST_WORKERS) if device() == "cpu" else 1
        with _naming("model.bin or config.json"), fastest_instructions():
            self._translator = ctranslate2.Translator(
                str(folder), device(), inter_threads=self._workers, intra_threads=cores() // self._workers
            )
            # An input with nothing before its end would not reach the model.
            self._translator.translate_batch([[UNKNOWN, END]], beam_size=1, max_decoding_length=1)

    def translate(self, texts: Sequence[str], prompt: str, beam_size: int) -> Iterator[Output]:
        """The texts' outputs, in no particular order."""
        prefix = self.tokenizer.tokenize_prompt(prompt)
        tokens = {text: self.tokenizer.tokenize(text) for text in texts}

        def run(batch: list[str]) -> list[Output]:
            limits = [3 * len(tokens[text]) + 10 for text in batch]
            results = self._translator.translate_batch(
                [[*prefix, *tokens[text], END] for text in batch],
                beam_size=beam_size,
                patience=self._patience,
                max_decoding_length=max(limits),
                disable_unk=True,
                suppress_sequences=self._suppressed,
                use_vmap=self._is_target_closed,
            )
            return [
                Output(text, detokenize(result.hypotheses[0]), len(result.hypotheses[0]) < limit)
                for text, limit, result in zip(batch, limits, results, strict=True)
            ]

        # Only one batch a worker is queued at a time, so that concurrent calls take turns.
        with ThreadPoolExecutor(self._workers) as pool:
            for done in pool.map(run, self._batches(texts, lambda text: len(prefix) + len(tokens[text]))):
                yield from done

    def _batches(self, texts: Sequence[str], size: Callable[[str], int]) -> list[list[str]]:
        """Of like length, longest first, and small enough for every worker to get one."""
        budget = min(_BATCH_TOKENS, sum(map(size, texts)) // self._fewest_batches)
        batches: list[list[str]] = []
        for text in sorted(texts, key=size, reverse=True):
            if not batches or len(batches[-1]) * size(batches[-1][0]) >= budget:
                batches.append([])
            batches[-1].append(text)
        return batches


def load(model: Model, progress: Progress, alternatives: Sequence[str]) -> Engine:
    folder = converted_folder(model)

    def start() -> Engine:
        try:
            convert_once(model, report)
            with nullcontext() if model.folder else naming_damage(folder):
                return Engine(folder, _patience(model))
        except Exception as error:  # the hub's client, the converter and the runtime share no error class
            raise ModelUnavailableError(_advice(model, error, alternatives)) from error

    with _stopping_afterwards(progress) as report:
        return loaded(folder, start)


@contextmanager
def _stopping_afterwards(progress: Progress) -> Iterator[Progress]:
    """Put off a cancellation that `progress` raises until the block ends: others need the conversion."""
    stops: list[Exception] = []

    def report(stage: str, done: int, total: int | None) -> None:
        try:
            progress(stage, done, total)
        except Exception as stop:
            stops.append(stop)

    yield report
    if stops:
        raise stops[0]


@contextmanager
def _naming(file: str) -> Iterator[None]:
    """The libraries' errors do not say which file they could not read."""
    try:
        yield
    except (RuntimeError, TypeError, ValueError) as error:
        raise ValueError(f"{file}: {error}") from error


def _patience(model: Model) -> int:
    """A student searches as its teacher did: more patience costs it a quarter of its speed, for no BLEU."""
    allowed = converted_folder(model) / TARGET_TOKENS
    is_student = allowed.exists() and allowed.read_bytes().count(b"\n") > 1  # a line for each source token
    return _FINE_TUNED_PATIENCE if model.folder and not is_student else 1


def _advice(model: Model, error: Exception, alternatives: Sequence[str]) -> str:
    cause = f"Cause: {one_line(error)}"
    if isinstance(error, AlignerError):
        remedy = str(error)
    elif model.folder:
        remedy = f"Its files are damaged: restore {converted_folder(model)}, or train it again. {cause}"
    else:
        remedy = (
            f"Check that this machine can download {model.repository} from the Hugging Face hub, "
            f"or copy ALIGNER_CACHE from a machine that has used the model. {cause}"
        )
    other = (
        f" For this pair you can also choose the model {' or '.join(alternatives)}." if alternatives else ""
    )
    return f"The translation model {model.name} is unavailable. {remedy.rstrip('.')}.{other}"
