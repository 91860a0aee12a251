"""Prints the odds of each scale in aligner/alignment/mining/candidates.py: python -m fitting.mining DATA"""

from functools import partial

import numpy as np
from scipy.optimize import minimize

from aligner.alignment.mining.candidates import BY_SENTENCES, BY_WORDS, Odds, mined_candidates
from aligner.alignment.mining.vectors import sentence_vectors, word_vectors
from aligner.embedding.loading import load_encoder
from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import Judge
from aligner.pair import Pair
from aligner.runtime.progress import silent
from benchmarks.common import data
from benchmarks.common.memo import remembering_embeddings
from benchmarks.mine_quality import NOISES, Task, news, tasks


def examples(task: Task, fast: bool) -> list[tuple[float, ...]]:
    """For each accepted candidate: what `Odds` weighs, the share's log-odds, and whether the pair is true."""
    source, target, gold = task
    judge, share = Judge(Criteria(fast=fast), "en", "zh"), len(gold) / len(source)
    sentences, encoder = (dict(enumerate(source)), dict(enumerate(target))), load_encoder()
    embed = (
        partial(word_vectors, encoder, silent) if fast else partial(sentence_vectors, encoder, None, silent)
    )
    margins = mined_candidates(sentences, embed, judge, BY_WORDS if fast else BY_SENTENCES).margins
    verdicts = judge.verdicts([Pair(source[row], target[column]) for (row,), (column,) in margins])
    return [
        (margin, scores.cosine, scores.bleu, 1, np.log(share / (1 - share)), (row, column) in gold)
        for (((row,), (column,)), margin), verdict in zip(margins.items(), verdicts, strict=True)
        if verdict.accepted and (scores := verdict.scores)
    ]


def fitted(rows: np.ndarray) -> Odds:
    """Logistic regression in which the share's log-odds have the weight 1, as Bayes' rule gives them."""
    signals, prior, sign = rows[:, :-2], rows[:, -2], 2 * rows[:, -1] - 1

    def loss(weights: np.ndarray) -> float:
        return np.logaddexp(0, -sign * (signals @ weights + prior)).sum()

    return Odds(*minimize(loss, np.zeros(signals.shape[1])).x.round(2).tolist())


def main() -> None:
    pairs = news(data.parser(__doc__).parse_args().data, tuning=True)
    with remembering_embeddings():
        for name, fast in (("BY_SENTENCES", False), ("BY_WORDS", True)):
            rows = [row for noise in NOISES for task in tasks(pairs, noise) for row in examples(task, fast)]
            print(name, fitted(np.array(rows)), flush=True)


if __name__ == "__main__":
    main()
