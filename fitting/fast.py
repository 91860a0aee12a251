"""Refits models/early.npz, for `--fast`, on the tuning sets: python -m fitting.fast DATA"""

from pathlib import Path
from random import Random

import numpy as np
import torch

from aligner.arrays import Floats
from aligner.embedding.loading import first_layers, load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.filtering.criteria import Criteria
from aligner.filtering.fast import describe
from aligner.filtering.judge import Judge
from aligner.filtering.rules.incomplete import completeness_logit
from aligner.formats import read_lines
from aligner.pair import Pair
from aligner.runtime.progress import silent
from aligner.scoring.bleu import gloss_bleu
from aligner.scoring.fitted.network import Network
from aligner.scoring.fitted.storage import Fitted
from aligner.scoring.fitted.trainable import TrainableNetwork, both_ways
from aligner.scoring.fused import cosine_similarity, manhattan_similarity
from aligner.scoring.tokens import token_matches
from benchmarks.common import data
from fitting.completeness import examples

DEPTH = 3
CRAWLED_PAIRS, TRUE_PAIRS, SPOILED_PAIRS = 1300, 1500, 900
LOGIT_UNIT = 10  # brings the logit to the scale of the other targets


def tuning_sets(folder: Path) -> dict[str, list[Pair]]:
    sets = {}
    for lang in data.PARACRAWL_TUNING:
        lines = read_lines(folder / f"filter/paracrawl/en-{lang}.tsv")[:CRAWLED_PAIRS]
        pairs = [Pair(*map(str.strip, line.split("\t")[:2])) for line in lines]
        objections = Judge(Criteria(), "en", lang).objections(pairs)
        sets[lang] = [pair for pair, reasons in zip(pairs, objections, strict=True) if not reasons]
    made = list(examples(folder))
    for is_true, count in (True, TRUE_PAIRS), (False, SPOILED_PAIRS):
        sets[f"true: {is_true}"] = Random(0).sample([pair for pair, label in made if label == is_true], count)
    return sets


def targets(pairs: list[Pair]) -> Floats:
    encoder, rows = load_encoder(), []
    with EmbeddingStore(encoder) as store:
        store.add(text for pair in pairs for text in (pair.source, pair.target))
        for pair in pairs:
            source, target = store[pair.source], store[pair.target]
            matches, vectors = token_matches(source, target, encoder), (source.vector, target.vector)
            cosine = float(cosine_similarity(*vectors))
            logit = completeness_logit(pair, matches, cosine, encoder)
            rows.append([gloss_bleu(matches), cosine, manhattan_similarity(*vectors), logit])
    return np.array(rows, np.float32)


def features(pairs: list[Pair], depth: int) -> Floats:
    described = describe(pairs, first_layers(load_encoder(), depth), silent)
    return np.stack([both_ways(*described[index]) for index in range(len(pairs))], axis=1).astype(np.float32)


def train(inputs: Floats, wanted: Floats) -> Network:
    """For each target, the centre and the log scale of a logistic distribution, by maximum likelihood."""
    torch.manual_seed(0)
    units = np.array([1, 1, 1, LOGIT_UNIT], np.float32)
    is_known, goal = (
        torch.from_numpy(np.isfinite(wanted)),
        torch.from_numpy(np.nan_to_num(wanted / units, posinf=0)),
    )
    network = TrainableNetwork(np.concatenate(inputs), units=32, outputs=8)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.3)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=800)
    for _ in range(schedule.total_steps):
        optimizer.zero_grad()
        centre, log_scale = network(inputs).sum(0).split(4, dim=1)
        error = (goal - centre) / log_scale.exp()
        (log_scale + error + 2 * torch.nn.functional.softplus(-error))[is_known].mean().backward()
        optimizer.step()
        schedule.step()
    frozen = network.frozen()
    factor, shift = (
        np.concatenate([units, np.ones(4, np.float32)]),
        np.concatenate([0 * units, np.log(units) / 2]),
    )
    return frozen._replace(
        output_weight=frozen.output_weight * factor,
        linear_weight=frozen.linear_weight * factor,
        bias=frozen.bias * factor + shift,
    )


def save(network: Network) -> None:
    encoder = load_encoder()
    fitted = Fitted({"pairs": network}, encoder.name, encoder.token_mean, DEPTH)
    (Path(__file__).parents[1] / "models/early.npz").write_bytes(fitted.to_bytes())


def main() -> None:
    pairs = [pair for each in tuning_sets(data.parser(__doc__).parse_args().data).values() for pair in each]
    save(train(features(pairs, DEPTH), targets(pairs)))


if __name__ == "__main__":
    main()
