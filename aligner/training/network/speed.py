"""What makes training several times faster on a CPU."""

import torch

from aligner.translation.models.families import Seq2Seq

_MASK_POOL = 1 << 23


def has_fast_bfloat16(device: str) -> bool:
    """Where bfloat16 is only emulated, it is slower than float32."""
    if device == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())


def set_dropout(network: Seq2Seq, rate: float) -> None:
    """Everywhere but on the attention weights, which get no dropout."""
    pool = torch.empty(_MASK_POOL).bernoulli_(1 - rate).div_(1 - rate) if rate else None
    for module in list(network.modules()):
        dropout = getattr(module, "dropout", None)
        if isinstance(dropout, torch.nn.Dropout):
            module.dropout = torch.nn.Identity() if pool is None else _PooledDropout(pool)
        elif isinstance(dropout, float):
            module.dropout = 0.0 if type(module).__name__.endswith("Attention") else rate


class _PooledDropout(torch.nn.Module):
    """Takes its mask from a random place in one long mask: drawing a number for each unit is slow."""

    def __init__(self, pool: torch.Tensor) -> None:
        super().__init__()
        self._pool = pool

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        if not self.training:
            return states
        size = states.numel()
        pool = self._pool if size < _MASK_POOL else self._pool.repeat(size // _MASK_POOL + 1)
        start = int(torch.randint(len(pool) - size, ()))
        return states * pool[start : start + size].view(states.shape).to(states)
