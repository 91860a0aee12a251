"""The same network in torch, for fitting."""

import numpy as np
import torch
from torch import Tensor

from aligner.arrays import Floats
from aligner.scoring.fitted.network import Network

_MIN_SPREAD = 0.15  # so that a rare flag is not blown up


class TrainableNetwork(torch.nn.Module):
    """Standardises its features by those of `sample`; `frozen` folds that into the weights."""

    def __init__(
        self, sample: Floats, units: int, dropout: float = 0.0, outputs: int = 1, feature_dropout: float = 0.0
    ) -> None:
        super().__init__()
        self.mean = torch.tensor(sample.mean(axis=0)).float()
        self.spread = torch.tensor(sample.std(axis=0)).float().clamp(min=_MIN_SPREAD)
        self.hidden = torch.nn.Linear(sample.shape[1], units)
        self.output = torch.nn.Linear(units, outputs, bias=False)
        self.linear = torch.nn.Linear(sample.shape[1], outputs)
        self.dropout = torch.nn.Dropout(dropout)
        self.feature_dropout = torch.nn.Dropout(feature_dropout)
        self.output.weight.data *= 0.1
        self.linear.weight.data *= 0.1

    def forward(self, features: Floats) -> Tensor:
        # Each mask is one for all rows, so that rival candidates are judged by the same network.
        standard = (torch.from_numpy(features).float() - self.mean) * self.feature_dropout(1 / self.spread)
        kept = self.dropout(torch.ones(self.hidden.out_features))
        scores: Tensor = self.output(torch.nn.functional.silu(self.hidden(standard)) * kept) + self.linear(
            standard
        )
        return scores.squeeze(-1)

    @torch.no_grad()
    def frozen(self) -> Network:
        hidden, linear = self.hidden.weight / self.spread, self.linear.weight / self.spread
        parts = (
            hidden.T,
            self.hidden.bias - hidden @ self.mean,
            self.output.weight.T.squeeze(-1),
            linear.T.squeeze(-1),
            (self.linear.bias - linear @ self.mean).squeeze(-1),
        )
        return Network(*(part.detach().numpy().copy() for part in parts))


def both_ways(shared: Floats, source: Floats, target: Floats) -> Floats:
    """The two inputs whose scores `Network.either_way` adds up."""
    return np.stack([np.hstack([shared, source, target]), np.hstack([shared, target, source])])
