"""Seconds that the usual libraries take. A large input is timed on a sample of its batches."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import Any

from aligner.runtime.hardware import device
from aligner.runtime.settings import DEFAULT_ENCODER
from aligner.translation.models.catalog import catalog
from aligner.translation.models.engine import DEFAULT_BEAM_SIZE

BATCH = 32  # sentence-transformers' default
SAMPLED_BATCHES = 8
BERTALIGN_WINDOW = 4
TRANSLATOR = "t5-small"
LOAD_ENCODER = f"from sentence_transformers import SentenceTransformer as S; S({DEFAULT_ENCODER!r})"
_REPOSITORY = catalog()[TRANSLATOR].repository
LOAD_TRANSLATOR = f"from transformers import AutoModelForSeq2SeqLM as M; M.from_pretrained({_REPOSITORY!r})"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def warm_seconds(command: Sequence[str | Path], runs: int) -> float:
    """The median, after a run that fills the disk cache. Offline, so that none waits for the hub."""
    run = partial(
        subprocess.run, command, check=True, capture_output=True, env=os.environ | {"HF_HUB_OFFLINE": "1"}
    )
    run()
    return median(seconds(run) for _ in range(runs))


def _estimated(
    lists: Sequence[Sequence[str]], run: Callable[[list[str]], object], tokenize: Callable[[list[str]], Any]
) -> float:
    """Batches hold neighbours in length, as in a whole run. The sample's time is scaled by padded tokens."""
    batches = [
        ordered[start : start + BATCH]
        for ordered in (sorted(texts, key=len, reverse=True) for texts in lists)
        for start in range(0, len(ordered), BATCH)
    ]
    sizes = [tokenize(batch)["input_ids"].numel() for batch in batches]
    by_size, count = sorted(range(len(batches)), key=sizes.__getitem__), min(SAMPLED_BATCHES, len(batches))
    sample = [by_size[(2 * step + 1) * len(batches) // (2 * count)] for step in range(count)]
    run(["Warm up."])
    taken = seconds(lambda: [run(batches[number]) for number in sample])
    return taken * sum(sizes) / sum(sizes[number] for number in sample)


@cache
def labse() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(DEFAULT_ENCODER, device=device())


def embedding(*sides: Sequence[str]) -> float:
    """sentence-transformers' defaults, on each side."""
    options = {"padding": True, "truncation": True, "max_length": labse().max_seq_length}
    return _estimated(
        sides, labse().encode, lambda batch: labse().tokenizer(batch, return_tensors="pt", **options)
    )


def bertalign_embedding(*sides: Sequence[str]) -> float:
    """What Bertalign embeds before it aligns: every window of one to four sentences."""
    return embedding(
        *(
            [
                " ".join(side[start : start + size])
                for size in range(1, BERTALIGN_WINDOW + 1)
                for start in range(len(side) - size + 1)
            ]
            for side in sides
        )
    )


def generating(sentences: Sequence[str], _: object = None) -> float:
    """Transformers' `generate` into German, in float32, at our beam."""
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    entry = catalog()[TRANSLATOR]
    tokenizer = AutoTokenizer.from_pretrained(entry.repository)
    model = AutoModelForSeq2SeqLM.from_pretrained(entry.repository).to(device())

    def tokenize(batch: list[str]) -> Any:
        prompts = [f"{entry.targets['de']} {sentence}" for sentence in batch]
        return tokenizer(prompts, return_tensors="pt", padding=True).to(device())

    options = {"num_beams": DEFAULT_BEAM_SIZE, "early_stopping": True, "max_new_tokens": 256}
    return _estimated([sentences], lambda batch: model.generate(**tokenize(batch), **options), tokenize)
