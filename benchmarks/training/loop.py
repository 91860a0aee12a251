"""Whether aligning and filtering pay: damaged documents in, BLEU on Multi30k English-German test out.

python -m benchmarks.training.loop DATA WORK

Three models are trained for the same number of steps: on the true pairs that survive the damage, on the
alignment as it is, and on the alignment after `aligner filter`.
"""

import random
import subprocess
from pathlib import Path

from aligner.formats import read_corpus
from aligner.pair import Pair
from benchmarks.common.server import ALIGNER
from benchmarks.training.finetune import arguments, compare, multi30k, report, train, write_pairs

PAIRS, DEV_PAIRS, STEPS, SENTENCES_A_PARAGRAPH = 4000, 200, 120, 8
DAMAGE = {
    "none": 55,
    "source dropped": 5,
    "target dropped": 5,
    "merged with the next": 5,
    "replaced by another caption": 20,
    "replaced by its source": 10,
}
LANGUAGES = ["--source-lang", "en", "--target-lang", "de"]


def damaged(pairs: list[Pair], spare: list[str]) -> tuple[list[Pair], list[Pair]]:
    """What the two documents say at each place, and the true pairs among that."""
    chance = random.Random(0)
    written, true = [], []
    remaining = iter(pairs)
    for pair in remaining:
        source, target = pair.source, pair.target
        [damage] = chance.choices(list(DAMAGE), list(DAMAGE.values()))
        if damage == "merged with the next" and (following := next(remaining, None)):
            source, target = f"{source} {following.source}", f"{target.rstrip('.')}; {following.target}"
        changed = {
            "source dropped": Pair("", target),
            "target dropped": Pair(source, ""),
            "replaced by another caption": Pair(source, spare.pop()),
            "replaced by its source": Pair(source, source),
        }
        written.append(changed.get(damage, Pair(source, target)))
        if damage not in changed:
            true.append(written[-1])
    return written, true


def running_text(sentences: list[str]) -> str:
    """Each document has paragraphs of its own, so that they give no link away."""
    kept = list(filter(None, sentences))
    starts = range(0, len(kept), SENTENCES_A_PARAGRAPH)
    return "\n\n".join(" ".join(kept[start : start + SENTENCES_A_PARAGRAPH]) for start in starts)


def make_corpora(data: Path, work: Path) -> None:
    sources, targets = multi30k(data, "train")
    # Running text needs its full stops, which some captions lack.
    pairs = [
        Pair(*(" ".join(text.split()).rstrip(" .") + "." for text in row))
        for row in zip(sources, targets, strict=True)
    ]
    written, true = damaged(pairs[:PAIRS], [pair.target for pair in pairs[PAIRS:]])
    (work / "document.en").write_text(running_text([pair.source for pair in written]), encoding="utf-8")
    (work / "document.de").write_text(running_text([pair.target for pair in written]), encoding="utf-8")
    write_pairs(work / "true.tsv", true)
    write_pairs(work / "dev.tsv", list(map(Pair, *multi30k(data, "dev")))[:DEV_PAIRS])
    for command, output in [
        (["align", "document.en", "document.de"], "unfiltered.tsv"),
        (["filter", "unfiltered.tsv"], "filtered.tsv"),
    ]:
        if not (work / output).exists():
            subprocess.run([ALIGNER, *command, *LANGUAGES, "-o", output], check=True, cwd=work)


def two_sided(path: Path) -> set[tuple[str, str]]:
    with read_corpus(path) as corpus:
        return {(row.pair.source, row.pair.target) for row in corpus if row.pair.source and row.pair.target}


def main() -> None:
    given = arguments(__doc__)
    work, names = given.work, ["filtered", "true", "unfiltered"]
    make_corpora(given.data, work)
    for name in names:
        pairs = two_sided(work / f"{name}.tsv")
        print(f"{name}: {len(pairs)} pairs, {len(pairs & two_sided(work / 'true.tsv'))} of them true")
    for name in names:
        train(work, name, "de", work / f"{name}.tsv", "--dev", work / "dev.tsv", "--steps", STEPS)

    sources, references = multi30k(given.data, "test")
    compare(report(names, sources, references, "de"), references)


if __name__ == "__main__":
    main()
