"""Each feature through each interface, beside its baseline: python -m benchmarks.speed DATA

The command's time includes starting Python and loading models, so its ratio is to the baseline with the same.
With `--models WORK`, the models that the training benchmarks left in that folder are timed too.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from multiprocessing import get_context
from os import environ, getpid
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import psutil

import aligner
from aligner.formats.gold import read_gold_folder
from aligner.translation.models.registry import AUTO
from benchmarks.common import baselines, data
from benchmarks.common.server import ALIGNER, post, server_process
from benchmarks.training.bands import BANDED
from benchmarks.training.routing import ROUTING
from benchmarks.training.student import PARALLEL

SIZES = 10, 1000  # a small input, and ten times a usual one

Sides = tuple[list[str], list[str]]


class Feature(NamedTuple):
    sides: Callable[[Path, int], Sides]
    baseline: Callable[[list[str], list[str]], float]
    path: str
    body: Callable[[list[str], list[str]], dict[str, Any]]  # also the library's arguments
    command: str
    baseline_start: str = baselines.LOAD_ENCODER
    warm_up: Sides = ["Good morning."], ["早上好。"]  # it loads the models
    home: str = ""  # its models' folder, inside WORK


def _novel(folder: Path, links: int) -> Sides:
    source, target = [], []
    for chapter in reversed(read_gold_folder(folder / "align/report/mac.zh-en")):
        for rows, columns in chapter.links[:links]:
            source += [chapter.source[row] for row in rows]
            target += [chapter.target[column] for column in columns]
            links -= 1
    return source, target


def _drawn(folder: Path, count: int, *, files: tuple[str, str]) -> Sides:
    pairs = data.distinct(data.corpus(*(folder / "parallel" / name for name in files)))
    source, target = map(list, zip(*Random(0).sample(pairs, count), strict=True))
    return source, target


_NEWS = partial(_drawn, files=("wmt22/en-zh.en", "wmt22/en-zh.second.zh"))
_CAPTIONS = partial(_drawn, files=("multi30k/test.en", "multi30k/test.de"))
_A_CAPTION = ["A boy in a red shirt is playing on the beach."], ["Ein Junge im roten Hemd spielt am Strand."]


def _translating(model: str, **options: float) -> Feature:
    settings = {"source_lang": "en", "target_lang": "de", "model": model, "memory": False, **options}
    flags = "".join(f" --{name.replace('_', '-')} {value}" for name, value in options.items())
    return Feature(
        _CAPTIONS,
        baselines.generating,
        "/translate",
        lambda source, _: {"text": source, **settings},
        f"translate source.txt --lines --no-memory --target-lang de --model {model}{flags}",
        baselines.LOAD_TRANSLATOR,
        _A_CAPTION,
    )


def _as_pairs(source: list[str], target: list[str]) -> dict[str, Any]:
    return {"pairs": [{"source": one, "target": other} for one, other in zip(source, target, strict=True)]}


def _filtering_with(model: str) -> Feature:
    return Feature(
        _CAPTIONS,
        lambda *sides: baselines.embedding(*sides) + _baseline_seconds(baselines.generating, *sides),
        "/filter",
        lambda *sides: _as_pairs(*sides) | {"bleu_model": model, "source_lang": "en", "target_lang": "de"},
        f"filter source.txt target.txt --bleu-model {model}",
        f"{baselines.LOAD_ENCODER}; {baselines.LOAD_TRANSLATOR}",
        _A_CAPTION,
    )


FEATURES = {
    "align": Feature(
        _novel,
        baselines.bertalign_embedding,
        "/align",
        lambda source, target: {"source": source, "target": target},
        "align source.txt target.txt --lines",
    ),
    "mine": Feature(
        _NEWS,
        baselines.embedding,
        "/align",
        lambda source, target: {"source": source, "target": target, "mode": "mine"},
        "mine source.txt target.txt --lines",
    ),
    "filter": Feature(
        _NEWS,
        baselines.embedding,
        "/filter",
        _as_pairs,
        "filter source.txt target.txt",
    ),
    "translate": _translating(baselines.TRANSLATOR),
    "filter, t5-small's BLEU": _filtering_with(baselines.TRANSLATOR),
}
WITH_MODELS = {
    "filter, parallel student's BLEU": _filtering_with(PARALLEL),
    "translate, auto": _translating(AUTO)._replace(home=ROUTING),
    "translate, length bands": _translating(BANDED),
    "translate, parallel student": _translating(PARALLEL),
    "translate, the student alone": _translating(PARALLEL, min_confidence=0),
}


@cache
def _baseline_seconds(baseline: Callable[..., float], *sides: tuple[str, ...]) -> float:
    """Features with one baseline and one input share its time."""
    return baseline(*sides)


@cache
def _start_seconds(code: str) -> float:
    return baselines.warm_seconds([sys.executable, "-c", code], runs=1)


def _call_library(path: str, body: dict[str, Any]) -> None:
    getattr(aligner, path.strip("/").replace("filter", "filter_pairs"))(**body)


def _watched(pid: int, work: Callable[[], object]) -> tuple[float, int]:
    """The work's seconds, and the process's highest resident memory meanwhile."""
    peak = 0
    with ThreadPoolExecutor(1) as pool:
        timing = pool.submit(baselines.seconds, work)
        while not timing.done():
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, psutil.Process(pid).memory_info().rss)
            time.sleep(0.05)
    return timing.result(), peak


def _commanded(line: str, sides: Sides) -> tuple[float, int]:
    with TemporaryDirectory() as folder:
        for name, lines in zip(("source.txt", "target.txt"), sides, strict=True):
            Path(folder, name).write_text("\n".join(lines) + "\n", "utf-8")
        quiet = subprocess.DEVNULL
        process = subprocess.Popen([ALIGNER, *line.split()], cwd=folder, stdout=quiet, stderr=quiet)
        measured = _watched(process.pid, process.wait)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, line)
    return measured


def rows(name: str, folder: Path, sizes: list[int], models: Path | None) -> Iterator[str]:
    feature = (FEATURES | WITH_MODELS)[name]
    if models:
        environ["ALIGNER_HOME"] = str(models.resolve() / feature.home)
    start = _start_seconds(feature.baseline_start)
    with server_process() as (server, port), ProcessPoolExecutor(1, get_context("spawn")) as library:
        doors: dict[int, Callable[[dict[str, Any]], object]] = {
            library.submit(getpid).result(): lambda body: library.submit(
                _call_library, feature.path, body
            ).result(),
            server: partial(post, port, feature.path),
        }
        for size in sizes:
            sides = feature.sides(folder, size)
            baseline, measured = _baseline_seconds(feature.baseline, *map(tuple, sides)), []
            beside = baseline, baseline, baseline + start
            for pid, call in doors.items():
                call(feature.body(*feature.warm_up))
                measured.append(_watched(pid, partial(call, feature.body(*sides))))
            _commanded(feature.command, feature.warm_up)  # as the baseline's start has a run before it
            measured.append(_commanded(feature.command, sides))
            cells = (
                f"{taken:.2f} s, {theirs / taken:.1f}x, {peak / 1e9:.2f} GB"
                for (taken, peak), theirs in zip(measured, beside, strict=True)
            )
            yield " | ".join(
                ["", name, f"{len(sides[0]):,}", f"{baseline:.1f} + {start:.1f} s", *cells, ""]
            ).strip()


def main() -> None:
    parser = data.parser(__doc__)
    parser.add_argument("--features", nargs="+", choices=FEATURES | WITH_MODELS)
    parser.add_argument("--models", metavar="WORK", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    arguments = parser.parse_args()
    print("| Feature | Source sentences | Baseline + its start | Library | HTTP | Command |")
    print("|---" * 6 + "|")
    for name in arguments.features or FEATURES | (WITH_MODELS if arguments.models else {}):
        for row in rows(name, arguments.data, arguments.sizes, arguments.models):
            print(row, flush=True)


if __name__ == "__main__":
    main()
