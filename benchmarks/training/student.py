"""A student beside its teacher, t5-small: speed and BLEU on Multi30k English-German test, through /translate.

python -m benchmarks.training.student DATA WORK student|parallel

The student sees only the English side of the training set. All models are int8.
"""

import time
from pathlib import Path
from statistics import mean

from aligner.pair import Pair
from aligner.runtime.hardware import cores
from aligner.training.card import score
from aligner.translation.models.engine import DEFAULT_BEAM_SIZE
from benchmarks.common.server import Post, running_server
from benchmarks.training.finetune import (
    BASE,
    arguments,
    compare,
    multi30k,
    run_once,
    write_lines,
    write_pairs,
)

PARALLEL = "parallel"
# Each kind's options, and the training captions that it learns from.
STUDENTS = {"student": ([], slice(15_000)), PARALLEL: (["--parallel"], slice(None))}
DEV_PAIRS, ROUNDS = 300, 3


def distill(data: Path, work: Path, name: str) -> None:
    kind, captions = STUDENTS[name]
    text = write_lines(work / "text.en", multi30k(data, "train")[0][captions])
    dev = write_pairs(work / "dev.tsv", list(map(Pair, *multi30k(data, "dev")))[:DEV_PAIRS])
    options = ["--teacher", BASE, "--name", name, "--source-lang", "en", "--target-lang", "de", *kind]
    run_once(work, name, "distill", text, "--lines", "--dev", dev, *options)


def kept(post: Post, model: str, sources: list[str], targets: list[str]) -> float:
    pairs = [{"source": one, "target": other} for one, other in zip(sources, targets, strict=True)]
    return mean(pair["accepted"] for pair in post("/filter", {"pairs": pairs, "bleu_model": model})["pairs"])


def main() -> None:
    given = arguments(__doc__, *STUDENTS)
    distill(given.data, given.work, name := given.experiment)
    sources, references = multi30k(given.data, "test")
    choices: dict[str, dict[str, object]] = {BASE: {"model": BASE}, name: {"model": name}}
    if name == PARALLEL:
        choices[f"{name}, alone"] = {"model": name, "min_confidence": 0}
    seconds, translations = dict.fromkeys(choices, 0.0), {}
    with running_server() as post:
        for label in [*choices] * ROUNDS:
            request = {"source_lang": "en", "target_lang": "de"} | choices[label]
            post("/translate", request | {"text": "This sentence loads the model."})
            start = time.perf_counter()
            translations[label] = post("/translate", request | {"text": sources})["translation"]
            seconds[label] += (time.perf_counter() - start) / ROUNDS
        for model in (BASE, name):
            true, wrong = (kept(post, model, sources, each) for each in (references, references[::-1]))
            print(
                f"With BLEU from {model}, /filter keeps {true:.1%} of true pairs, {wrong:.1%} of wrong ones"
            )

    print(f"{len(sources)} sentences, beam {DEFAULT_BEAM_SIZE}, {cores()} cores\n")
    print("| Model | Sentences/s | Speed-up | BLEU | chrF |\n|---|---|---|---|---|")
    for model, taken in seconds.items():
        scores = score(translations[model], references, "de")
        speed = f"{len(sources) / taken:.1f} | {seconds[BASE] / taken:.2f}x"
        print(f"| {model} | {speed} | {scores.bleu} | {scores.chrf} |")
    print(f"\n{scores.bleu_signature}")
    compare(translations, references)


if __name__ == "__main__":
    main()
