"""`aligner filter --fast` beside a bare CTranslate2 int8 loop: python -m benchmarks.fast_filter DATA

The command is timed whole, start-up included, with a word table of its own. The bare loop runs on a sample.
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from aligner import filter_pairs
from aligner.formats import write_corpus
from aligner.pair import Pair
from benchmarks.common import baselines, data
from benchmarks.common.server import ALIGNER
from benchmarks.common.word_table import empty_word_table
from benchmarks.encoder_floor import bare_loop, bare_model

FIRST_PAIRS = 40_000
BARE_SAMPLE = 800


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(pairs: data.Pairs, folder: Path) -> Run:
    with write_corpus(folder / "in.jsonl", source_lang="en", target_lang="zh") as writer:
        for pair in pairs:
            writer.write(Pair(*pair))
    command = [ALIGNER, "filter", "--fast", f"{folder}/in.jsonl", "-o", f"{folder}/out.jsonl"]
    started = time.perf_counter()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((folder / "log").read_text())
    return Run(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def compare(title: str, pairs: data.Pairs, folder: Path) -> None:
    model, sample = bare_model(), Random(0).sample(pairs, BARE_SAMPLE)
    bare_loop(model, sample[:5])
    started, scale = time.process_time(), len(pairs) / BARE_SAMPLE
    seconds = scale * baselines.seconds(lambda: bare_loop(model, sample))
    cpu_seconds, ours = scale * (time.process_time() - started), run(pairs, folder)
    print(
        f"| {title} | {len(pairs):,} | {len(pairs) / seconds:.0f} | {len(pairs) / ours.seconds:.0f} "
        f"| {seconds / ours.seconds:.1f}x | {cpu_seconds / ours.cpu_seconds:.1f}x | {ours.megabytes:.0f} |",
        flush=True,
    )


def with_new_names(pairs: data.Pairs, times: int) -> data.Pairs:
    """No pair is a duplicate, and each brings a word that the table has not seen."""
    chance = Random(0)
    names = ("".join(chance.choices("aeioulmnrst", k=7)).title() for _ in range(times * len(pairs)))
    return [
        (f"{name}: {source}", f"{name}: {target}")
        for name, (source, target) in zip(names, pairs * times, strict=True)
    ]


def main() -> None:
    parser = data.parser(__doc__)
    parser.add_argument("--memory", action="store_true", help="also run on ten times as many pairs")
    arguments = parser.parse_args()
    pairs = data.distinct(data.python_docs(arguments.data) + data.python_docs(arguments.data, tuning=True))
    # The first run takes the library reference and the pages after it; the second gets the last pages.
    first, later = pairs[:FIRST_PAIRS], pairs[FIRST_PAIRS:]
    filter_pairs(first[:5], fast=True)  # The models are converted, and the kernels compiled, only once.
    with empty_word_table(), TemporaryDirectory() as name:
        folder = Path(name)
        print(
            "| Table | Pairs | Bare loop, pairs/s | --fast | Ratio | In CPU time | Peak MB |\n"
            + "|---" * 7
            + "|"
        )
        compare("empty", first, folder)
        compare("filled from other text", later, folder)
        if arguments.memory:
            many = with_new_names(first, 10)
            print(
                f"{len(many):,} pairs, each with a new word: {run(many, folder).megabytes:.0f} MB at the peak"
            )


if __name__ == "__main__":
    main()
