"""Every model by name, pretrained or fine-tuned, and which of them serves a request."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from aligner.errors import InputError
from aligner.text.languages.codes import UNDETERMINED, canonical
from aligner.translation.models import finetuned
from aligner.translation.models.catalog import Model, catalog
from aligner.translation.models.domains import nearest_model
from aligner.translation.source_language import detect_among
from aligner.validation import check_name

AUTO = "auto"  # in place of a name: the fine-tuned model that is nearest to the text's domain


def all_models() -> dict[str, Model]:
    """In order of preference: the promoted, the catalog's, the other fine-tuned ones."""
    models = catalog() | finetuned.installed()
    return {name: models[name] for name in finetuned.promoted() if name in models} | models


def models_for(source: str, target: str) -> list[Model]:
    return [model for model in all_models().values() if (source, target) in model.pairs]


def default_names() -> dict[tuple[str, str], str]:
    return {pair: model.name for model in reversed(all_models().values()) for pair in model.pairs}


def find(name: str) -> Model:
    models = all_models()
    if name not in models:
        raise InputError(f"There is no model named {name[:80]!r}. Choose from: {', '.join(models)}")
    return models[name]


def is_open(name: str | None) -> bool:
    """Whether the caller leaves the choice of model open. A stored model that is named `auto` wins."""
    return name is None or (name == AUTO and AUTO not in all_models())


def install(model: Model, card: str, report: Mapping[str, object], *, make_default: bool = False) -> Path:
    """The first model of a pair is promoted, so that no later one displaces it unasked."""
    folder = finetuned.install(model, card, report)
    if make_default or all(each.name == model.name for each in models_for(*model.pairs[0])):
        promote(model.name)
    return folder


def promote(name: str) -> Model:
    """Make a model the default for each of its pairs."""
    model = find(name)
    finetuned.record_promotion(name)
    return model


def remove(name: str) -> None:
    if find(name).folder is None:
        raise InputError(f"{name} is a pretrained model; only fine-tuned ones can be removed")
    finetuned.uninstall(name)


def check_new_name(name: str, *, overwrite: bool) -> None:
    check_name(name, "model")
    if name in catalog():
        raise InputError(f"{name} is the name of a pretrained model: choose another", fields=["name"])
    if is_open(name):
        raise InputError(f"{name} stands for a choice by the text's domain: choose another", fields=["name"])
    if name in all_models() and not overwrite:
        raise InputError(f"There is a model named {name} already: choose another name, or give --overwrite")


def choose(texts: Sequence[str], source_lang: str | None, target: str, name: str | None) -> tuple[Model, str]:
    """The model, and the canonical source language."""
    named = None if is_open(name) else name
    models = list(all_models().values()) if named is None else [find(named)]
    able = [model for model in models if target in model.targets]
    source = canonical(source_lang) if source_lang else UNDETERMINED
    is_detected = bool(able) and source == UNDETERMINED
    if is_detected:
        source = detect_among(texts, {source for model in able for source in model.sources})
    # Text with no letters suits any model.
    if able := [model for model in able if source in (*model.sources, UNDETERMINED)]:
        is_by_domain = name != named
        return (is_by_domain and nearest_model(able, texts, source)) or able[0], source

    subject = f"{named} does not translate" if named else "No model translates"
    origin = "" if source == UNDETERMINED else f" from {source}"
    hint = f" ({source} was detected: give the source language if that is wrong)" if is_detected else ""
    pairs = dict.fromkeys(f"{source} to {target}" for model in models for source, target in model.pairs)
    raise InputError(
        f"{subject}{origin} to {target}{hint}. Choose from: {', '.join(pairs)}", fields=["model"]
    )
