"""`aligner filter` on large corpora: its peak memory, and its rate beside OpusFilter's.

python -m benchmarks.filter_scale DATA [--opusfilter COMMAND] [--encoder MODEL] [--only speed|memory]

OpusFilter 3.3.1 needs an older py3langid: pip install opusfilter 'py3langid<0.4'
"""

import json
import os
import random
import subprocess
import sys
from collections.abc import Sequence
from itertools import cycle, product
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from benchmarks.common.data import Pairs, distinct, parser, wmt22
from benchmarks.common.server import ALIGNER

SPEED_PAIRS = 40_000
MEMORY_PAIRS = (20_000, 200_000)


def read_table(path: Path) -> Pairs:
    rows = (line.split("\t") for line in path.read_text("utf-8").split("\n") if line)
    return [(row[0], row[1]) for row in rows]


def write_distinct(pairs: Pairs, count: int, folder: Path) -> list[str]:
    """The pairs over and over, each with a made-up name on both sides, so that none is a duplicate."""
    names = ("".join(letters).title() for letters in product(ascii_lowercase, repeat=4))
    paths = [folder / "in.source", folder / "in.target"]
    with paths[0].open("w", encoding="utf-8") as sources, paths[1].open("w", encoding="utf-8") as targets:
        for _, name, (source, target) in zip(range(count), names, cycle(pairs), strict=False):
            sources.write(f"{name}: {source.strip()}\n")
            targets.write(f"{name}: {target.strip()}\n")
    return list(map(str, paths))


def measure(command: Sequence[str], folder: Path, encoder: str = "") -> tuple[float, float]:
    """CPU seconds and peak resident megabytes of the whole command, start-up included, on one core."""
    core = min(os.sched_getaffinity(0))
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(
            command,
            stdout=log,
            stderr=log,
            env=os.environ | {"ALIGNER_ENCODER": encoder},
            preexec_fn=lambda: os.sched_setaffinity(0, {core}),
        )
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit((folder / "log").read_text())
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def ours(inputs: list[str], lang: str, folder: Path) -> list[str]:
    outputs = ["-o", f"{folder}/ours.source", "-o", f"{folder}/ours.target"]
    return [ALIGNER, "filter", *inputs, *outputs, "--source-lang", "en", "--target-lang", lang]


def theirs(command: str, inputs: list[str], lang: str, folder: Path) -> list[str]:
    filters = {
        "LengthFilter": {"unit": "char", "min_length": 1, "max_length": 10_000},
        "LengthRatioFilter": {"unit": "char", "threshold": 9 if lang == "zh" else 3},
        "LangidFilter": {"languages": ["en", lang], "thresholds": [0, 0]},
        "NonZeroNumeralsFilter": {},
        "HtmlTagFilter": {},
        "RepetitionFilter": {},
        "SimilarityFilter": {},
    }
    distinct, kept = ["distinct.source", "distinct.target"], ["theirs.source", "theirs.target"]
    listed = [{name: parameters} for name, parameters in filters.items()]
    steps = [
        {"type": "remove_duplicates", "parameters": {"inputs": inputs, "outputs": distinct}},
        {"type": "filter", "parameters": {"inputs": distinct, "outputs": kept, "filters": listed}},
    ]
    configuration = folder / "opusfilter.yaml"
    configuration.write_text(json.dumps({"common": {"output_directory": str(folder)}, "steps": steps}))
    return [command, "--overwrite", str(configuration)]


def speed(data: Path, opusfilter: str | None, folder: Path) -> None:
    corpora = {
        ("WMT22", "zh"): distinct(wmt22(data)),
        ("ParaCrawl", "fr"): read_table(data / "filter/paracrawl/en-fr.tsv"),
    }
    print(f"| {SPEED_PAIRS:,} pairs | Tool | Pairs a CPU second | Kept |\n|---|---|---|---|")
    for (name, lang), pairs in corpora.items():
        inputs = write_distinct(pairs, SPEED_PAIRS, folder)
        runs = [("aligner", "ours", [*ours(inputs, lang, folder), "--rules-only"])]
        if opusfilter:
            runs.append(("OpusFilter", "theirs", theirs(opusfilter, inputs, lang, folder)))
        for tool, output, command in runs:
            seconds, _ = measure(command, folder)
            kept = (folder / f"{output}.source").read_bytes().count(b"\n") / SPEED_PAIRS
            print(f"| {name} en-{lang} | {tool} | {SPEED_PAIRS / seconds:,.0f} | {kept:.1%} |", flush=True)


def memory(data: Path, encoder: str | None, folder: Path) -> None:
    small, large = MEMORY_PAIRS
    # The file is sorted by length, and both runs must see the same text.
    pairs = random.Random(0).sample(read_table(data / "parallel/tatoeba-zh/train.tsv"), small // 2)
    print(f"| Run | MB at {small:,} | MB at {large:,} | Bytes an added pair |\n|---|---|---|---|")
    for model in ["", encoder] if encoder else [""]:
        extras = [f"--rejected={folder}/rejected.tsv", f"--report={folder}/report.html"]
        extras += [] if model else ["--rules-only"]
        # The first, short run converts the encoder, which takes more memory than filtering.
        _, low, high = (
            measure([*ours(write_distinct(pairs, count, folder), "zh", folder), *extras], folder, model)[1]
            for count in (10, small, large)
        )
        added = (high - low) * 1e6 / (large - small)
        print(f"| {model or 'rules only'} | {low:.1f} | {high:.1f} | {added:.0f} |", flush=True)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--opusfilter", help="its command, installed in an environment of its own")
    options.add_argument("--encoder", help="also measure memory with this encoder; a tiny one saves hours")
    options.add_argument("--only", choices=["speed", "memory"])
    arguments = options.parse_args()
    with TemporaryDirectory() as folder:
        if arguments.only != "memory":
            speed(arguments.data, arguments.opusfilter, Path(folder))
        if arguments.only != "speed":
            memory(arguments.data, arguments.encoder, Path(folder))


if __name__ == "__main__":
    main()
