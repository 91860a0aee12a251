"""Refits models/word_projection.npz on the tuning sets: python -m fitting.word_projection DATA

It keeps the directions in which words differ most, and a word and its translation least (linear
discriminant analysis). Every network that reads the word table has to be refitted after it.
"""

from collections import Counter
from pathlib import Path

import numpy as np
from scipy.linalg import eigh

from aligner.arrays import Floats, normalized
from aligner.embedding.loading import load_encoder
from aligner.embedding.word_table import WordTable
from aligner.scoring.tokens import centred
from benchmarks.common import data

WIDTH = 192
PAIRS_OF_A_SET, PAIRS_OF_A_CHINESE_SET = 500, 1500
MIN_COSINE = 0.2
RIDGE = 0.3


def translated_tokens(pairs: data.Pairs, table: WordTable) -> tuple[Floats, Floats]:
    """The tokens that are each other's best match in a pair. Frequent ones weigh a little more."""
    found = table.look_up(text for pair in pairs for text in pair)
    unit, counts = normalized(found.vectors), Counter[tuple[int, int]]()
    for pair in range(len(pairs)):
        source, target = found.rows_of(2 * pair), found.rows_of(2 * pair + 1)
        if len(source) and len(target):
            cosines = centred(unit[source], np.zeros(1)) @ centred(unit[target], np.zeros(1)).T
            best = cosines.argmax(axis=1)
            is_mutual = cosines.argmax(axis=0)[best] == np.arange(len(source))
            chosen = is_mutual & (cosines.max(axis=1) > MIN_COSINE) & (source != target[best])
            counts.update(zip(source[chosen], target[best[chosen]], strict=True))
    weights = np.array(list(counts.values()), np.float32)[:, None] ** 0.25
    sources, targets = np.array(list(counts)).T
    return unit[sources] * weights, unit[targets] * weights


def main() -> None:
    table = WordTable(load_encoder())
    total, within = np.zeros((2, table.width, table.width))
    for each in data.tuning_translations(data.parser(__doc__).parse_args().data):
        count = PAIRS_OF_A_CHINESE_SET if each.target_lang == "zh" else PAIRS_OF_A_SET
        sources, targets = translated_tokens(each.pairs[:count], table)
        total += sources.T @ sources + targets.T @ targets
        within += (sources - targets).T @ (sources - targets)
    _, directions = eigh(total, within / np.diag(within).mean() + RIDGE * np.eye(table.width))
    np.savez(
        Path(__file__).parents[1] / "models/word_projection.npz",
        projection=directions[:, : -WIDTH - 1 : -1].T.astype(np.float16),
        encoder_mean=table.encoder.token_mean,
    )


if __name__ == "__main__":
    main()
