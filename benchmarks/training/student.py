"""A student beside its teacher, t5-small: speed and BLEU on Multi30k English-German test, through /translate.

python -m benchmarks.training.student DATA WORK

The student sees only the English side of the training set. Both models are int8, and search the same beam.
"""

import time
from pathlib import Path

from aligner.pair import Pair
from aligner.runtime.hardware import cores
from aligner.training.card import score
from aligner.translation.translate import DEFAULT_BEAM_SIZE
from benchmarks.common.server import running_server
from benchmarks.training.finetune import (
    BASE,
    arguments,
    compare,
    multi30k,
    run_once,
    write_lines,
    write_pairs,
)

STUDENT = "student"
SENTENCES, DEV_PAIRS, ROUNDS = 15_000, 300, 2


def distill(data: Path, work: Path) -> None:
    text = write_lines(work / "text.en", multi30k(data, "train")[0][:SENTENCES])
    dev = write_pairs(work / "dev.tsv", list(map(Pair, *multi30k(data, "dev")))[:DEV_PAIRS])
    options = ["--teacher", BASE, "--name", STUDENT, "--source-lang", "en", "--target-lang", "de"]
    run_once(work, STUDENT, "distill", text, "--lines", "--dev", dev, *options)


def main() -> None:
    given = arguments(__doc__)
    distill(given.data, given.work)
    sources, references = multi30k(given.data, "test")
    seconds, translations = dict.fromkeys((BASE, STUDENT), 0.0), {}
    with running_server() as post:
        for model in [*seconds] * ROUNDS:
            request = {"source_lang": "en", "target_lang": "de", "model": model}
            post("/translate", request | {"text": "This sentence loads the model."})
            start = time.perf_counter()
            translations[model] = post("/translate", request | {"text": sources})["translation"]
            seconds[model] += (time.perf_counter() - start) / ROUNDS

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
