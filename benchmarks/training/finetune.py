"""What `aligner finetune` gains: BLEU on test sets, through POST /translate.

python -m benchmarks.training.finetune DATA WORK multi30k|chinese|transfer

Models are kept in the folder WORK, and one that is there already is not trained again.
"""

import argparse
import json
import os
import resource
import subprocess
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from opencc import OpenCC
from sacrebleu import BLEU
from sacrebleu.significance import PairedTest

from aligner.formats import read_corpus, read_lines, write_corpus
from aligner.pair import Pair
from aligner.runtime.hardware import cores
from aligner.training.card import score
from benchmarks.common.server import ALIGNER, running_server

BASE = "t5-small"
TRANSFER_STEPS = 700  # about 15 minutes on one core


def arguments(description: str, *experiments: str, subfolder: str = "") -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    if experiments:
        parser.add_argument("experiment", choices=experiments)
    given = parser.parse_args()
    given.work /= subfolder
    given.work.mkdir(parents=True, exist_ok=True)
    os.environ["ALIGNER_HOME"] = str(given.work)
    return given


def train(work: Path, name: str, target: str, *options: object, source: str = "en") -> None:
    languages = ["--source-lang", source, "--target-lang", target]
    run_once(work, name, "finetune", "--base", BASE, "--name", name, *languages, *options)


def run_once(work: Path, name: str, *command: object) -> None:
    """The times are of the whole command: reading, training, converting, and scoring before and after."""
    times = work / f"{name}.times.json"
    if not times.exists():
        wall, cpu = time.monotonic(), _children_cpu_seconds()
        subprocess.run([ALIGNER, *map(str, command)], check=True)
        minutes = {"wall": (time.monotonic() - wall) / 60, "cpu": (_children_cpu_seconds() - cpu) / 60}
        times.write_text(json.dumps(minutes | {"cores": cores()}))
    print(
        name,
        "took {wall:.1f} minutes, {cpu:.1f} of CPU time, cores: {cores}".format(
            **json.loads(times.read_text())
        ),
    )


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def report(
    models: Sequence[str], sources: list[str], references: list[str], target: str, source: str = "en"
) -> dict[str, list[str]]:
    translations = {}
    with running_server() as post:
        for model in models:
            reply = post(
                "/translate", {"text": sources, "source_lang": source, "target_lang": target, "model": model}
            )
            translations[model] = reply["translation"]
            scores = score(reply["translation"], references, target)
            failed = len(reply.get("untranslated", ()))
            print(f"{model}: BLEU {scores.bleu}, chrF {scores.chrf}, {failed} left untranslated")
    print(scores.bleu_signature)
    return translations


def compare(translations: dict[str, list[str]], references: list[str]) -> None:
    """The first model against each of the others."""
    first, *others = translations
    _, results = PairedTest(list(translations.items()), {"BLEU": BLEU()}, [references], test_type="bs")()
    for name, result in zip(others, results["BLEU"][1:], strict=True):
        print(f"{first} against {name}: p = {result.p_value:.3f} by paired bootstrap")


def write_pairs(path: Path, pairs: Iterable[Pair]) -> Path:
    with write_corpus(path) as writer:
        for pair in pairs:
            writer.write(pair)
    return path


def write_lines(path: Path, lines: Iterable[str]) -> Path:
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


def multi30k(data: Path, split: str) -> tuple[list[str], list[str]]:
    folder = data / "parallel" / "multi30k"
    return read_lines(folder / f"{split}.en"), read_lines(folder / f"{split}.de")


def german(data: Path, work: Path) -> None:
    folder = data / "parallel" / "multi30k"
    train(work, "multi30k", "de", folder / "train.en", folder / "train.de")
    report([BASE, "multi30k"], *multi30k(data, "test"), "de")


def chinese(data: Path, work: Path, runs: dict[str, list[object]]) -> None:
    folder = data / "parallel" / "tatoeba-zh"
    for name, options in runs.items():
        train(work, name, "zh", folder / "train.tsv", "--dev", folder / "dev.tsv", *options)
    with read_corpus(folder / "test.tsv") as corpus:
        test = [record.pair for record in corpus]
    simplify = OpenCC("t2s").convert
    report(list(runs), [pair.source for pair in test], [simplify(pair.target) for pair in test], "zh")


def main() -> None:
    given = arguments(__doc__, "multi30k", "chinese", "transfer")
    steps: list[object] = ["--steps", TRANSFER_STEPS]
    if given.experiment == "multi30k":
        german(given.data, given.work)
    elif given.experiment == "chinese":
        chinese(given.data, given.work, {"tatoeba": []})
    else:
        chinese(given.data, given.work, {"transferred": steps, "random": [*steps, "--random-weights"]})


if __name__ == "__main__":
    main()
