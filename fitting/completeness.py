"""Refits models/completeness.npz on the tuning sets: python -m fitting.completeness DATA"""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch

from aligner.arrays import Flags, Floats
from aligner.embedding.encoder import Encoder
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.filtering.rules.incomplete import completeness_features
from aligner.formats.gold import read_gold_folder
from aligner.pair import Pair
from aligner.scoring.fitted.network import Network, averaged
from aligner.scoring.fitted.storage import Fitted
from aligner.scoring.fitted.trainable import TrainableNetwork, both_ways
from aligner.scoring.tokens import token_matches
from aligner.text.sentences.splitting import join_sentences
from benchmarks.common import data, noise

# A true pair counts this many spoiled ones: cross-validated, that keeps 99.3% of true sentences.
TRUE_PAIR_WEIGHT = 23.0
NETWORKS = 5

Example = tuple[Pair, bool]


def examples(folder: Path) -> Iterator[Example]:
    chance = Random(0)
    ntrex = data.ntrex(folder, tuning=True)
    tico = data.corpus(folder / "parallel/tico19/all.en-zh.tmx")
    sets = [
        data.wmt22(folder, tuning=True)[::2],
        ntrex.pop("zh"),
        tico[::10],
        data.corpus(folder / "parallel/tatoeba-zh/train.tsv")[::60],
        *(pairs[number % 5 :: 5] for number, pairs in enumerate(ntrex.values())),
    ]
    for pairs in sets:
        yield from ((Pair(*pair), True) for pair in pairs)
        for index in range(len(pairs)):
            yield from ((pair, False) for pair in spoil(pairs, index, chance))
    for document in read_gold_folder(folder / "align/fit/mac.zh-en"):
        for source_ids, target_ids in filter(all, document.links[::3]):
            source, target = (
                (document.source[i] for i in source_ids),
                (document.target[i] for i in target_ids),
            )
            yield Pair(join_sentences(source), join_sentences(target)), True
    for lang in data.PARACRAWL_TUNING:
        valid = [row for row in data.paracrawl(folder, lang) if row[2] in "VF"]
        yield from ((Pair(source, target), True) for source, target, _ in valid[:200])


def spoil(pairs: data.Pairs, index: int, chance: Random) -> Iterator[Pair]:
    side = int(chance.random() < 0.75)
    text, other = pairs[index][side], pairs[index][1 - side]
    extra = pairs[(index + 1) % len(pairs)][side]
    fragment = noise.cut(text, chance.uniform(0.35, 0.65))
    wrong = [fragment, noise.closed(fragment, text), extra]
    if chance.random() < 0.4:
        wrong.append(join_sentences([text, extra] if chance.random() < 0.85 else [extra, text]))
    yield from (Pair(other, each) for each in wrong if each != text)


def describe(pairs: list[Pair], encoder: Encoder) -> Floats:
    with EmbeddingStore(encoder) as store:
        store.add(text for pair in pairs for text in (pair.source, pair.target))
        rows = []
        for pair in pairs:
            source, target = store[pair.source], store[pair.target]
            matches = token_matches(source, target, encoder)
            rows.append(
                both_ways(*completeness_features(pair, matches, float(source.vector @ target.vector)))
            )
    return np.stack(rows, axis=1).astype(np.float32)


def train(features: Floats, is_true: Flags) -> Network:
    network = TrainableNetwork(np.concatenate(features), units=16)
    optimizer = torch.optim.Adam(network.parameters(), 0.02, weight_decay=0.001)
    for _ in range(400):
        optimizer.zero_grad()
        logits, labels = network(features).sum(0), torch.tensor(is_true).float()
        torch.nn.functional.binary_cross_entropy_with_logits(logits, labels).backward()
        optimizer.step()
    frozen = network.frozen()
    return frozen._replace(bias=frozen.bias + np.float32(np.log(TRUE_PAIR_WEIGHT) / 2))


def fit(features: Floats, is_true: Flags, encoder: Encoder) -> Fitted:
    torch.manual_seed(0)
    network = averaged([train(features, is_true) for _ in range(NETWORKS)])
    return Fitted({"pairs": network}, encoder.name, encoder.token_mean)


def main() -> None:
    pairs, labels = zip(*examples(data.parser(__doc__).parse_args().data), strict=True)
    encoder = load_encoder()
    fitted = fit(describe(list(pairs), encoder), np.array(labels), encoder)
    (Path(__file__).parents[1] / "models/completeness.npz").write_bytes(fitted.to_bytes())


if __name__ == "__main__":
    main()
