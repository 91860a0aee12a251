"""Translations for the BLEU term, made by a served model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from aligner.errors import InputError
from aligner.pair import Pair
from aligner.runtime.model_cache import fingerprint
from aligner.runtime.progress import Progress
from aligner.translation.models.registry import find
from aligner.translation.translate import translate


def with_translations(
    pairs: Sequence[Pair], model: str, source_lang: str, target_lang: str, progress: Progress
) -> list[Pair]:
    """In whichever direction the model translates. A translation that the caller gave stays."""
    directions = {"source": (source_lang, target_lang), "target": (target_lang, source_lang)}
    able = {side: langs for side, langs in directions.items() if langs in find(model).pairs}
    if not able:
        raise InputError(f"{model} translates neither way between {source_lang} and {target_lang}")
    filled = list(pairs)
    for side, (origin, goal) in able.items():
        field = f"{side}_translation"
        lacking = [index for index, pair in enumerate(filled) if not getattr(pair, field)]
        texts = [getattr(filled[index], side).strip() for index in lacking]
        made = translate(
            texts, source_lang=origin, target_lang=goal, model=model, memory=False, progress=progress
        ).translation
        for index, text in zip(lacking, made, strict=True):
            change: dict[str, Any] = {field: text}
            filled[index] = replace(filled[index], **change)
    return filled


def model_signature(name: str) -> str:
    """A fine-tuned model that is overwritten keeps its name, but not this."""
    model = find(name)
    return f"{name}@{fingerprint(str(model.folder))[:8]}" if model.folder else name
