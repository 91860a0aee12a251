"""The network that is trained."""

from typing import Any, TypeAlias

import torch

# A Transformers Marian or T5 model. The library's annotations do not describe its parts.
Network: TypeAlias = Any


def embedding_tables(network: Network) -> list[torch.Tensor]:
    """One table where input and output are tied, else two."""
    modules = network.get_input_embeddings(), network.get_output_embeddings()
    return list({id(module.weight): module.weight for module in modules}.values())
