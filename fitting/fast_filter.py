"""Refits models/fast_filter.npz on the tuning sets: python -m fitting.fast_filter DATA [--cache FOLDER]

It learns from models/exact_filter.npz, so refit it after that.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from aligner.arrays import Floats
from aligner.embedding.loading import load_encoder
from aligner.embedding.word_table import DEPTH, load_word_table
from aligner.filtering.exact.measuring import networks_for
from aligner.filtering.exact.networks import log_odds
from aligner.filtering.fast.estimates import describe_pairs
from aligner.pair import Pair
from aligner.scoring.fitted.network import Network, averaged
from aligner.scoring.fitted.trainable import TrainableNetwork, both_ways
from aligner.scoring.fused import DEFAULT_THRESHOLD, Weights
from fitting.common import classifier, comparisons, data_folder, save
from fitting.filter_examples import Example, examples, is_good, is_ruled_out, quality_weights

UNITS, STEPS, BATCH, WEIGHT_DECAY = 64, 1500, 512, 0.2
SCALES = np.array([1, 1, 1, 10], np.float32)  # They bring the log odds to the size of the other targets.
FIRST_LOG_ERROR = -3
NETWORKS = 4
# How much each kind of crawled pair counts in the ranking, with a minus for the bad ones.
CRAWL_WEIGHTS = {"V": 1, "F": 1, "A": -1, "L": -0.6, "swapped": -0.2, "padded": -0.2}
CRAWL_WEIGHTS |= {"no_meaning_difference": 1, "some_meaning_difference": -0.5, "unrelated": -1}
RANKING_WEIGHT, RANKING_SHARPNESS = 1500, 12


class Targets(NamedTuple):
    measures: Tensor  # BLEU, cosine, Manhattan, and the log odds of completeness, which may be infinite
    completeness: Tensor  # half the whole encoder's verdict, and half the truth where that is known
    crawl_weight: Tensor  # 0 for a pair that is not ranked
    crawl: Tensor  # Pairs are ranked only against those of their own crawl.


def targets(made: Sequence[Example]) -> Targets:
    networks, rows = networks_for(load_encoder()), []
    for each, compared in zip(made, comparisons([each[:2] for each in made]), strict=True):
        complete = log_odds(compared, each.langs, networks).complete
        rows.append([compared.gloss, compared.cosine, compared.manhattan, complete])
    measures, kind = np.array(rows) / SCALES, np.array([each.kind for each in made])
    seems_complete = measures[:, 3] >= 0
    is_complete = (kind == "true") | (seems_complete & ~np.isin(kind, ["cut", "closed", "appended"]))
    weights = [0 if is_ruled_out(each) else CRAWL_WEIGHTS.get(each.kind, 0) for each in made]
    _, crawls = np.unique([" ".join(sorted(each.langs)) for each in made], return_inverse=True)
    parts = measures, np.mean([seems_complete, is_complete], axis=0), weights, crawls
    return Targets(*(torch.tensor(part, dtype=torch.float32) for part in parts))


def loss(outputs: Tensor, wanted: Targets) -> Tensor:
    """The measures' logistic likelihood, the verdicts that follow from it, and the crawls' ranking."""
    centre, log_error = outputs[:, :4], outputs[:, 4:] + FIRST_LOG_ERROR
    error, is_known, fuse = log_error.exp(), wanted.measures.isfinite(), Weights().fuse
    miss = (wanted.measures.nan_to_num(posinf=0) - centre) / error
    likelihood = ((log_error + miss + 2 * softplus(-miss)) * is_known).mean()

    score, reaches_threshold = fuse(*centre.T[:3]), fuse(*wanted.measures.T[:3]) >= DEFAULT_THRESHOLD
    verdicts = binary_cross_entropy_with_logits(
        (score - DEFAULT_THRESHOLD) / fuse(*error.T[:3]), reaches_threshold.float()
    ) + binary_cross_entropy_with_logits(
        centre[:, 3] / error[:, 3], wanted.completeness, is_known[:, 3].float()
    )

    good, bad = wanted.crawl_weight > 0, wanted.crawl_weight < 0
    weights = -wanted.crawl_weight[bad] * (wanted.crawl[good, None] == wanted.crawl[bad])
    misranked = softplus(RANKING_SHARPNESS * (score[bad] - score[good, None]))
    return likelihood + verdicts + RANKING_WEIGHT * (weights * misranked).sum() / len(score) ** 2


def train(inputs: Floats, wanted: Targets) -> Network:
    network = TrainableNetwork(np.concatenate(inputs), UNITS, outputs=8)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=STEPS)
    for batch in torch.randint(inputs.shape[1], (STEPS, BATCH)):
        optimizer.zero_grad()
        outputs = network(inputs[:, batch.numpy()]).sum(0)
        loss(outputs, Targets(*(part[batch] for part in wanted))).backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()
    frozen = network.frozen()
    factor = np.concatenate([SCALES, np.ones_like(SCALES)])
    shift = np.concatenate([0 * SCALES, np.log(SCALES) + FIRST_LOG_ERROR]) / 2  # Each way round adds half.
    return frozen._replace(
        output_weight=frozen.output_weight * factor,
        linear_weight=frozen.linear_weight * factor,
        bias=frozen.bias * factor + shift,
    )


def fit(made: Sequence[Example]) -> dict[str, Network]:
    table, described, inputs = load_word_table(), [], []
    for start in range(0, len(made), 2000):
        positions, features = describe_pairs([Pair(*each[:2]) for each in made[start : start + 2000]], table)
        described += [made[start + position] for position in positions]
        inputs.append(both_ways(*features.arrays()).astype(np.float32))
    both, wanted = np.concatenate(inputs, axis=1), targets(described)
    return {
        "pairs": averaged([train(both, wanted) for _ in range(NETWORKS)]),
        "quality": classifier(both, is_good(described), quality_weights(described), 0.5),
    }


if __name__ == "__main__":
    with data_folder(__doc__) as folder:
        save("fast_filter", fit(list(examples(folder))), DEPTH)
