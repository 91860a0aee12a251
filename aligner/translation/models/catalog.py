"""The pretrained models."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path

CONVERTED = "ctranslate2"  # the family of models that come ready to serve


@dataclass(frozen=True)
class Model:
    name: str
    repository: str  # for a fine-tuned model, its base
    family: str
    licence: str
    sources: list[str]
    targets: dict[str, str]  # each language, with the prompt that asks for it
    folder: Path | None = None  # of a fine-tuned model, or of one that was added from a folder
    origin: str | None = None  # what made a fine-tuned model, such as a job's id

    @property
    def is_fine_tuned(self) -> bool:
        return self.folder is not None and self.family != CONVERTED

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(source, target) for source in self.sources for target in self.targets]


@cache
def catalog() -> dict[str, Model]:
    entries = tomllib.loads((files("aligner.models") / "catalog.toml").read_text(encoding="utf-8"))
    return {name: Model(name, **entry) for name, entry in entries.items()}
