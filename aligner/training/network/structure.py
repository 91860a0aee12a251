"""The network that is trained."""

import numpy as np
import torch

from aligner.translation.models.families import Seq2Seq, family_of


def embedding_tables(network: Seq2Seq) -> list[torch.Tensor]:
    """One table where input and output are tied, else two."""
    modules = network.get_input_embeddings(), network.get_output_embeddings()
    return list({id(module.weight): module.weight for module in modules}.values())


def layers_of(stack: Seq2Seq) -> torch.nn.ModuleList:
    """Of the encoder or the decoder."""
    layers: torch.nn.ModuleList = family_of(stack).layers(stack)
    return layers


def prune_decoder(network: Seq2Seq, count: int) -> None:
    """Keep evenly spaced layers. The first is always one of them: T5's holds the position biases of all."""
    layers = layers_of(network.get_decoder())
    kept = np.linspace(0, len(layers) - 1, count).round()
    for index in reversed(range(len(layers))):
        if index not in kept:
            del layers[index]
    setattr(network.config, family_of(network).decoder_depth, count)
