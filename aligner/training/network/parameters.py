"""Which weights learn, and how fast."""

import torch

from aligner.training.network.structure import embedding_tables, layers_of
from aligner.translation.models.families import Seq2Seq


def freeze(network: Seq2Seq, encoder_layers: int, learning_rows: range) -> None:
    """Of the embeddings only `learning_rows` learn, so words that the corpus lacks keep their place."""
    layers_of(network.get_encoder())[:encoder_layers].requires_grad_(False)

    def keep_other_rows(table: torch.Tensor) -> None:
        assert table.grad is not None
        table.grad[: learning_rows.start] = 0
        table.grad[learning_rows.stop :] = 0

    for table in embedding_tables(network):
        table.requires_grad_(bool(learning_rows))
        if learning_rows:
            table.register_post_accumulate_grad_hook(keep_other_rows)  # type: ignore[no-untyped-call]


def make_optimizer(network: Seq2Seq, learning_rate: float, weight_decay: float) -> torch.optim.AdamW:
    """Each tensor's step is in proportion to its scale: T5's differ by a factor of 500."""
    tables = {id(each.weight) for each in network.modules() if isinstance(each, torch.nn.Embedding)}
    groups = []
    for parameter in network.parameters():
        if parameter.requires_grad:
            scale = max(0.01, float(parameter.detach().square().mean().sqrt()))
            decays = parameter.dim() > 1 and id(parameter) not in tables
            groups.append(
                {
                    "params": [parameter],
                    "lr": learning_rate * scale,
                    "weight_decay": decays * weight_decay / scale,
                }
            )
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
