"""Language codes: one canonical BCP 47 key for each written language."""

from functools import lru_cache

from aligner.errors import InputError

UNDETERMINED = "und"

# Country codes that people type for a language, and the code that they mean.
_MISTAKEN = {"cn": "zh", "jp": "ja", "gr": "el", "cz": "cs", "dk": "da", "ua": "uk", "vn": "vi"}

_CLOSE_RELATIVES = (
    "zh yue wuu lzh hak nan", "en pcm sco", "bs hr sr cnr", "id ms", "da nb nn no", "cs sk", "af nl", "bg mk",
    "es an ast ext gl", "ca oc", "de gsw lb", "it lij vec", "ar ary arz", "he hbo", "el grc", "hi bho mai",
    "xh zu", "st nso tn", "ht gcf gcr", "lv ltg", "tr az crh", "fil bcl", "rw rn", "ku sdh ckb", "uz uzs",
)  # fmt: skip
_FAMILIES = {language: frozenset(group.split()) for group in _CLOSE_RELATIVES for language in group.split()}
_SCRIPT_GROUPS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani", "Kore": "Hang"}


@lru_cache(maxsize=1024)
def canonical(code: str) -> str:
    """The language, and its script unless that is the usual one: `en-US` -> `en`, `zh_TW` -> `zh-Hant`."""
    from langcodes import Language
    from langcodes.tag_parser import LanguageTagError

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


def is_major_language(code: str) -> bool:
    """Thousands of short words, such as `png`, are also the three-letter code of some small language."""
    try:
        language = base_language(canonical(code))
    except InputError:
        return False
    return len(language) == 2 or language in ("yue", "fil")


def base_language(lang: str) -> str:
    """A canonical code without its script: `zh-Hant` -> `zh`."""
    return lang.partition("-")[0]


@lru_cache(maxsize=1024)
def script_of(lang: str) -> str:
    """The ISO 15924 code of the script in which a canonical language is written."""
    from langcodes import Language

    return Language.get(lang).maximize().script or "Latn"


def script_group(lang: str) -> str:
    """The script, with those that share their characters counted as one."""
    return _SCRIPT_GROUPS.get(script_of(lang), script_of(lang))


def region_of(code: str) -> str | None:
    """The region that a code names: `fr_ca` -> `CA`."""
    from langcodes import Language, tag_is_valid

    return Language.get(code.strip()).territory if tag_is_valid(code.strip()) else None


@lru_cache(maxsize=1024)
def usual_region(lang: str) -> str | None:
    """Where a canonical language is mostly written: `zh-Hant` -> `TW`."""
    from langcodes import Language

    return Language.get(lang).maximize().territory


def relatives(lang: str) -> frozenset[str]:
    """The language, and those that a single sentence does not tell from it."""
    language = base_language(lang)
    return _FAMILIES.get(language) or frozenset({language})


def are_related(one: str, other: str) -> bool:
    return base_language(other) in relatives(one)
