"""The best weights of a run, kept on disk so that they can be averaged."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file


class Snapshots:
    """The weights that learn, as they were at some steps."""

    def __init__(self, network: torch.nn.Module, folder: Path) -> None:
        self._weights = {name: value for name, value in network.named_parameters() if value.requires_grad}
        self._folder = folder

    def save(self, step: int) -> None:
        save_file({name: value.detach() for name, value in self._weights.items()}, self._path(step))

    def keep_only(self, steps: Sequence[int]) -> None:
        for path in set(self._folder.glob("best-*")) - set(map(self._path, steps)):
            path.unlink()

    @torch.no_grad()
    def load_average(self, steps: Sequence[int]) -> None:
        for count, step in enumerate(steps, 1):
            for name, value in load_file(self._path(step)).items():
                weight = self._weights[name]
                weight.copy_(value if count == 1 else weight.lerp(value.to(weight.device), 1 / count))

    def _path(self, step: int) -> Path:
        return self._folder / f"best-{step}.safetensors"
