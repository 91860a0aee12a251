"""A model from two monolingual collections: BLEU on Multi30k English-German test after each round.

python -m benchmarks.training.monolingual DATA WORK

The English and the German captions describe different pictures, but for a tenth, which are hidden among the
others. No pair is given, not even for the dev set. The commands are those of the manual's recipe.
"""

import random
from pathlib import Path

from benchmarks.training.finetune import (
    BASE,
    arguments,
    compare,
    multi30k,
    report,
    run_once,
    train,
    write_lines,
)
from benchmarks.training.loop import two_sided

CAPTIONS, HIDDEN, ROUNDS = 4000, 400, 2


def write_collections(data: Path, work: Path) -> set[tuple[str, str]]:
    """Returns the hidden translations."""
    english, german = ([" ".join(line.split()) for line in side] for side in multi30k(data, "train"))
    chosen = {"en": english[:CAPTIONS], "de": german[:HIDDEN] + german[CAPTIONS:][: CAPTIONS - HIDDEN]}
    for seed, (lang, captions) in enumerate(chosen.items()):
        write_lines(work / f"text.{lang}", random.Random(seed).sample(captions, CAPTIONS))
    return set(zip(english[:HIDDEN], german, strict=False))


def learn_backwards(work: Path, name: str, source: str, target: str, reverse: str, *options: object) -> None:
    """Train on the mined pairs, and on the target's collection as the model `reverse` translates it."""
    synthetic = work / f"{name}.tsv"
    making = ["--lines", "--source-lang", source, "--model", reverse, "-o", synthetic]
    run_once(work, f"{name}.tsv", "backtranslate", work / f"text.{target}", *making)
    train(work, name, target, work / "mined.tsv", "--synthetic", synthetic, *options, source=source)


def main() -> None:
    given = arguments(__doc__)
    work, mined = given.work, given.work / "mined.tsv"
    hidden = write_collections(given.data, work)
    run_once(work, "mined", "mine", work / "text.en", work / "text.de", "--lines", "-o", mined)
    found = two_sided(mined)
    print(f"Mined {len(found)} pairs, {len(found & hidden)} of them among the {HIDDEN} hidden ones")

    train(work, "en-de-0", "de", mined)
    for number in range(1, ROUNDS + 1):
        learn_backwards(work, f"de-en-{number}", "de", "en", f"en-de-{number - 1}", "--columns", "2,1")
        learn_backwards(work, f"en-de-{number}", "en", "de", f"de-en-{number}")
    sources, references = multi30k(given.data, "test")
    models = [BASE, *(f"en-de-{number}" for number in range(ROUNDS + 1))]
    compare(report(models, sources, references, "de"), references)


if __name__ == "__main__":
    main()
