"""The languages of a piece of work: those that the caller declared, or else those that are detected."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import Field

from aligner.errors import InputError
from aligner.text.languages.checking import LanguageCheck
from aligner.text.languages.codes import UNDETERMINED, canonical, relatives, script_group
from aligner.text.languages.detection import detect
from aligner.validation import Options

Sides = tuple[Sequence[str], Sequence[str]]  # the source's texts, and the target's

_CODE = "A BCP 47 code, in any letter case; detected when left out"


class LanguageCodes(Options):
    source_lang: str | None = Field(default=None, description=_CODE)
    target_lang: str | None = Field(default=None, description=_CODE)


class Language(NamedTuple):
    code: str  # as the caller wrote it, for results and files
    canonical: str


def resolve(code: str | None, texts: str | Sequence[str]) -> Language:
    code = code or detect([texts] if isinstance(texts, str) else texts)
    return Language(code, canonical(code))


def resolve_strictly(
    sides: Sides, source_lang: str | None, target_lang: str | None, what: str
) -> tuple[Language, Language]:
    """For pairs that are stored or learned from, where a doubt about their languages is an error."""
    declared = _declared(source_lang), _declared(target_lang)
    if swapped := swap_warning(sides, *declared):
        raise InputError(f"in the {what}, {swapped}", fields=["columns", *LanguageCodes.model_fields])
    source, target = map(resolve, declared, sides)
    if UNDETERMINED in (source.canonical, target.canonical) or (
        source.canonical == target.canonical and not all(declared)
    ):
        raise InputError(
            f"the {what} reads as {source.canonical} to {target.canonical}: "
            "give the source language and the target language",
            fields=list(LanguageCodes.model_fields),
        )
    return source, target


def swap_warning(sides: Sides, source_lang: str | None, target_lang: str | None) -> str | None:
    """What to tell a caller whose declared languages are found in the other order."""
    codes = _declared(source_lang), _declared(target_lang)
    if not any(codes):
        return None
    found = detect(sides[0]), detect(sides[1])
    # A language that is not declared says nothing against a swap, so it is taken from the other side.
    declared = canonical(codes[0] or found[1]), canonical(codes[1] or found[0])
    if not _are_reversed(found, declared):
        return None
    if script_group(found[0]) == script_group(found[1]) and not any(map(_has_foreign_text, declared, sides)):
        return None  # within one script, a few words prove nothing
    stated = " and ".join(
        f"the {name} as {canonical(code)}"
        for name, code in zip(("source", "target"), codes, strict=True)
        if code
    )
    return (
        f"the columns look swapped: the source is in {found[0]} and the target in {found[1]}, "
        f"but you declared {stated}; swap the columns or the language codes"
    )


def _declared(code: str | None) -> str | None:
    return code.strip() if code and canonical(code) != UNDETERMINED else None


def _are_reversed(found: Sequence[str], declared: Sequence[str]) -> bool:
    """Detection may take a language for a close relative or miss its script, so those count as a match."""
    return UNDETERMINED not in found and any(
        key(declared[0]) != key(declared[1]) and [*map(key, found)] == [*map(key, reversed(declared))]
        for key in (str, relatives, script_group)
    )


def _has_foreign_text(lang: str, texts: Sequence[str]) -> bool:
    """In one of the texts or, for a list of single words, in all together."""
    return any(map(LanguageCheck(lang).is_wrong, [" ".join(texts), *texts]))
