"""A network of one hidden layer, beside a linear term."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from aligner.arrays import Floats, sigmoid


class Network(NamedTuple):
    hidden_weight: Floats  # features x units
    hidden_bias: Floats
    output_weight: Floats
    linear_weight: Floats
    bias: Floats

    @classmethod
    def linear(cls, weight: Floats, bias: float = 0.0) -> "Network":
        """With no hidden units."""
        none = np.zeros(0, np.float32)
        return cls(
            np.zeros((len(weight), 0), np.float32),
            none,
            none,
            weight.astype(np.float32),
            np.array(bias, np.float32),
        )

    def __call__(self, features: Floats) -> Floats:
        hidden = features @ self.hidden_weight + self.hidden_bias
        scores: Floats = (
            (hidden * sigmoid(hidden)) @ self.output_weight + features @ self.linear_weight + self.bias
        )
        return scores

    def widened(self, columns: int) -> "Network":
        """The same network for this many features. It gives no weight to those after its own."""
        added = columns - len(self.hidden_weight)
        return self._replace(
            hidden_weight=np.pad(self.hidden_weight, ((0, added), (0, 0))),
            linear_weight=np.pad(self.linear_weight, (0, added)),
        )

    def either_way(self, shared: Floats, source: Floats, target: Floats) -> Floats:
        """A pair's score, the same whichever side is called the source."""
        return self(np.hstack([shared, source, target])) + self(np.hstack([shared, target, source]))


def averaged(networks: Sequence[Network], scale: float = 1.0) -> Network:
    """One network that gives the mean of their scores, times `scale`."""
    share = np.float32(scale / len(networks))
    return Network(
        np.hstack([network.hidden_weight for network in networks]),
        np.hstack([network.hidden_bias for network in networks]),
        np.concatenate([network.output_weight for network in networks]) * share,
        np.sum([network.linear_weight for network in networks], axis=0) * share,
        np.sum([network.bias for network in networks], axis=0) * share,
    )
