"""Language codes: one canonical BCP 47 key for each written language."""

from functools import lru_cache

from aligner.errors import InputError

UNDETERMINED = "und"

# Country codes that people type for a language, and the code that they mean.
_MISTAKEN = {"cn": "zh", "jp": "ja", "gr": "el", "cz": "cs", "dk": "da", "ua": "uk", "vn": "vi"}


@lru_cache(maxsize=1024)
def canonical(code: str) -> str:
    """The language, with its script where that is not the usual one: `en-US` -> `en`, `zh_TW` -> `zh-Hant`."""
    from langcodes import Language, LanguageTagError

    try:
        tag = Language.get(code.strip()).prefer_macrolanguage()
    except LanguageTagError:
        tag = None
    if tag is None or not tag.is_valid():
        example = _MISTAKEN.get(code.strip().lower(), "en, zh or zh-Hant")
        raise InputError(f"{code[:40]!r} is not a BCP 47 language code; use one such as {example}")
    if tag.language is None:
        return UNDETERMINED
    script = tag.maximize().script
    return tag.language if script == script_of(tag.language) else f"{tag.language}-{script}"


def base_language(lang: str) -> str:
    """A canonical code without its script: `zh-Hant` -> `zh`."""
    return lang.partition("-")[0]


@lru_cache(maxsize=1024)
def script_of(lang: str) -> str:
    """The ISO 15924 code of the script in which a canonical language is written."""
    from langcodes import Language

    return Language.get(lang).maximize().script or "Latn"
