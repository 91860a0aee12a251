"""The pretrained models, and which of them serves a request."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from aligner.errors import InputError
from aligner.text.detection import detect
from aligner.text.languages import UNDETERMINED, canonical, script_of
from aligner.text.measures import text_length

# Up to this length, detection is trusted for the script but not for the language.
_SHORT_TEXT = 60


@dataclass(frozen=True)
class Model:
    name: str
    repository: str
    family: str
    licence: str
    sources: list[str]
    targets: dict[str, str]  # each language, with the prompt that asks for it

    @property
    def pairs(self) -> list[tuple[str, str]]:
        return [(source, target) for source in self.sources for target in self.targets]


@cache
def catalog() -> dict[str, Model]:
    entries = tomllib.loads((files("aligner.models") / "catalog.toml").read_text(encoding="utf-8"))
    return {name: Model(name, **entry) for name, entry in entries.items()}


def models_for(source: str, target: str) -> list[Model]:
    return [model for model in catalog().values() if (source, target) in model.pairs]


def choose(texts: Sequence[str], source_lang: str | None, target: str, name: str | None) -> tuple[Model, str]:
    """The model, and the canonical source language."""
    if name is not None and name not in catalog():
        raise InputError(f"There is no model named {name[:80]!r}. Choose from: {', '.join(catalog())}")
    models = list(catalog().values()) if name is None else [catalog()[name]]
    able = [model for model in models if target in model.targets]
    source = canonical(source_lang) if source_lang else UNDETERMINED
    is_detected = bool(able) and source == UNDETERMINED
    if is_detected:
        source = _detect_among(texts, {source for model in able for source in model.sources})
    for model in able:
        if source in (*model.sources, UNDETERMINED):  # text with no letters suits any model
            return model, source

    subject = f"{name} does not translate" if name else "No model translates"
    origin = "" if source == UNDETERMINED else f" from {source}"
    hint = f" ({source} was detected: give the source language if that is wrong)" if is_detected else ""
    pairs = dict.fromkeys(f"{source} to {target}" for model in models for source, target in model.pairs)
    raise InputError(f"{subject}{origin} to {target}{hint}. Choose from: {', '.join(pairs)}")


def _detect_among(texts: Sequence[str], possible: set[str]) -> str:
    detected = detect(texts)
    if detected in (*possible, UNDETERMINED) or sum(map(text_length, texts)) > _SHORT_TEXT:
        return detected
    alike = [lang for lang in possible if script_of(lang) == script_of(detected)]
    return alike[0] if len(alike) == 1 else detected
