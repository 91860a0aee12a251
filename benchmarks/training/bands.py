"""Length bands beside one model that is trained for as many steps: BLEU on Multi30k English-German test.

python -m benchmarks.training.bands DATA WORK
"""

from aligner.pair import Pair
from aligner.training.summary import model_summary
from benchmarks.training.finetune import arguments, compare, multi30k, report, train, write_pairs

BANDED = "banded"
PAIRS, BANDS, COMMON_STEPS, ALL_STEPS = 9000, 3, 180, 270  # the bands add half of the common model's steps


def main() -> None:
    given = arguments(__doc__)
    work = given.work
    pairs, dev = (list(map(Pair, *multi30k(given.data, split))) for split in ("train", "dev"))
    corpus = [
        write_pairs(work / "bands.tsv", pairs[:PAIRS]),
        "--dev",
        write_pairs(work / "bands-dev.tsv", dev),
    ]
    train(work, BANDED, "de", *corpus, "--steps", COMMON_STEPS, "--length-bands", BANDS)
    print(model_summary(BANDED).training["length_bands"])
    train(work, "as-long", "de", *corpus, "--steps", ALL_STEPS)
    sources, references = multi30k(given.data, "test")
    compare(report([BANDED, "as-long"], sources, references, "de"), references)


if __name__ == "__main__":
    main()
