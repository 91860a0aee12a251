"""Prints the odds of `BY_WORDS` in aligner/alignment/mining/candidates.py: python -m fitting.mining DATA"""

from functools import partial

import numpy as np
from sklearn.linear_model import LogisticRegression

from aligner.alignment.mining.candidates import BY_WORDS, Odds, mined_candidates
from aligner.alignment.mining.vectors import word_vectors
from aligner.embedding.loading import load_encoder
from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import Judge
from aligner.pair import Pair
from aligner.runtime.progress import silent
from benchmarks.common import data
from benchmarks.common.memo import remembering_embeddings
from benchmarks.mine_quality import NOISES, Task, news, tasks


def examples(task: Task) -> list[tuple[float, ...]]:
    """For each accepted candidate: the signals in the order of `Odds`, and whether it is a true pair."""
    source, target, gold = task
    judge, share = Judge(Criteria(fast=True), "en", "zh"), len(gold) / len(source)
    sentences = dict(enumerate(source)), dict(enumerate(target))
    margins = mined_candidates(
        sentences, partial(word_vectors, load_encoder(), silent), judge, BY_WORDS
    ).margins
    verdicts = judge.verdicts([Pair(source[row], target[column]) for (row,), (column,) in margins])
    return [
        (margin, scores.cosine, scores.bleu, np.log(share / (1 - share)), (row, column) in gold)
        for (((row,), (column,)), margin), verdict in zip(margins.items(), verdicts, strict=True)
        if verdict.accepted and (scores := verdict.scores)
    ]


def main() -> None:
    pairs = news(data.parser(__doc__).parse_args().data, tuning=True)
    with remembering_embeddings():
        rows = np.array([row for noise in NOISES for task in tasks(pairs, noise) for row in examples(task)])
    model = LogisticRegression(C=100, max_iter=1000).fit(rows[:, :-1], rows[:, -1])
    print(Odds(*np.append(model.coef_, model.intercept_).round(2).tolist()))


if __name__ == "__main__":
    main()
