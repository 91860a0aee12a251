"""Languages as LibreTranslate's clients know them."""

from collections import defaultdict

import langcodes
from typing_extensions import TypedDict

from aligner.memory import list_memories
from aligner.text.languages.codes import UNDETERMINED, canonical
from aligner.translation.routes import served_pairs
from aligner.translation.source_language import probability_of

_CODES = {"zh": ["zh", "zh-Hans"], "zh-Hant": ["zt", "zh-Hant"], "pt": ["pt", "pb", "pt-BR"]}
_OWN_CODES = {"zt": "zh-Hant", "pb": "pt-BR"}
_CHARACTERS_TO_JUDGE = 2000


class Detection(TypedDict):
    confidence: float
    language: str


class Language(TypedDict):
    code: str
    name: str
    targets: list[str]


def from_code(code: str) -> str:
    """A BCP 47 code, with its region, by which memories choose among translations."""
    return _OWN_CODES.get(code.strip().lower(), code)


def from_source_code(code: str) -> str | None:
    return None if code.lower() == "auto" else canonical(from_code(code))


def detection(texts: list[str], lang: str) -> Detection:
    if lang == UNDETERMINED:
        return {"confidence": 0.0, "language": "en"}  # clients expect a code from the list
    probability = probability_of(lang, " ".join(texts)[:_CHARACTERS_TO_JUDGE])
    return {"confidence": float(round(100 * probability)), "language": _codes(lang)[0]}


def languages() -> list[Language]:
    """Those of the models and of the memories."""
    stored = [(each.source_lang, each.target_lang) for each in list_memories()]
    targets: defaultdict[str, set[str]] = defaultdict(set)
    for source, target in [*served_pairs(), *stored, *(pair[::-1] for pair in stored)]:
        targets[source].update(_codes(target))
        targets.setdefault(target, set())
    return [
        {
            "code": code,
            "name": langcodes.get(lang, normalize=False).display_name(),
            "targets": sorted(targets[lang]),
        }
        for lang in sorted(targets)
        for code in _codes(lang)
    ]


def _codes(lang: str) -> list[str]:
    return _CODES.get(lang, [lang])
