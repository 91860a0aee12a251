"""What back-translation adds to 1,000 real pairs, at equal steps: BLEU on Multi30k German-English test.

python -m benchmarks.training.backtranslation DATA WORK

t5-small translates only from English. So it is the back-translator as it comes, and the parent of two
German-English models. The English text shares no line with the real pairs.
"""

from aligner.pair import Pair
from benchmarks.training.finetune import (
    BASE,
    arguments,
    compare,
    multi30k,
    report,
    run_once,
    train,
    write_lines,
    write_pairs,
)

REAL_PAIRS, SENTENCES, STEPS = 1000, 3000, 120


def main() -> None:
    given = arguments(__doc__)
    work = given.work
    english, german = multi30k(given.data, "train")
    real = write_pairs(work / "real.tsv", map(Pair, german[:REAL_PAIRS], english))
    text = write_lines(work / "text.en", english[REAL_PAIRS:][:SENTENCES])
    synthetic = work / "synthetic.tsv"
    options = ["--lines", "--source-lang", "de", "--target-lang", "en", "--model", BASE]
    run_once(work, "synthetic", "backtranslate", text, *options, "-o", synthetic)

    runs: dict[str, list[object]] = {"real": [], "real-and-synthetic": ["--synthetic", synthetic]}
    for name, more in runs.items():
        train(work, name, "en", real, "--steps", STEPS, *more, source="de")
    references, sources = multi30k(given.data, "test")
    compare(report(list(runs), sources, references, "en", "de"), references)


if __name__ == "__main__":
    main()
