"""What the scripts that fit the filter's networks share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch

from aligner.arrays import Flags, Floats
from aligner.embedding.loading import load_encoder
from aligner.filtering.exact.comparison import Comparison, compare
from aligner.runtime.settings import current_settings
from aligner.scoring.fitted.network import Network, averaged
from aligner.scoring.fitted.storage import Fitted
from aligner.scoring.fitted.trainable import TrainableNetwork
from benchmarks.common import data
from benchmarks.common.memo import remembering_embeddings

FOLDS = 3
_PAIRS_AT_ONCE = 1000
_UNITS, _BATCH = 48, 256


@contextmanager
def data_folder(description: str | None) -> Iterator[Path]:
    """From the command line. Within it, embeddings are kept on disk for the next script."""
    parser = data.parser(description)
    parser.add_argument("--cache", type=Path, default=current_settings().cache / "fitting")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    with remembering_embeddings(arguments.cache):
        yield arguments.data


def comparisons(pairs: Sequence[tuple[str, str]]) -> Iterator[Comparison]:
    encoder = load_encoder()
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        part = pairs[start : start + _PAIRS_AT_ONCE]
        embeddings = dict(encoder.embed([text for pair in part for text in pair]))
        for number, pair in enumerate(part):
            yield compare(pair, (embeddings[2 * number], embeddings[2 * number + 1]), encoder)


def classifier(both: Floats, labels: Flags, weights: Floats, decay: float, steps: int = 500) -> Network:
    """The mean of three networks. `both` holds each pair's features both ways round."""
    networks, wanted = [], torch.tensor(labels).float()
    for _ in range(3):
        network = TrainableNetwork(np.concatenate(both), _UNITS)
        optimizer = torch.optim.AdamW(network.parameters(), weight_decay=decay)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=steps)
        for batch in torch.multinomial(torch.tensor(weights), steps * _BATCH, True).reshape(steps, -1):
            optimizer.zero_grad()
            log_odds = network(both[:, batch.numpy()]).sum(0)
            torch.nn.functional.binary_cross_entropy_with_logits(log_odds, wanted[batch]).backward()
            optimizer.step()
            schedule.step()
        networks.append(network.frozen())
    return averaged(networks)


def shifted(network: Network, log_odds: float) -> Network:
    return network._replace(bias=network.bias + np.float32(log_odds))


def save(name: str, networks: dict[str, Network], depth: int | None = None) -> None:
    encoder = load_encoder()
    fitted = Fitted(networks, encoder.name, encoder.token_mean, depth)
    (Path(__file__).parents[1] / f"models/{name}.npz").write_bytes(fitted.to_bytes())
