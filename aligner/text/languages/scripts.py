"""Which script a text is written in, and what that alone says of its language."""

import re
from functools import lru_cache

import regex

from aligner.text.measures import HAN, HAN_RUNS, KANA, count_in_runs

LATIN, CHINESE_OR_JAPANESE = "Latn", "Hani"

SOLE_LANGUAGE = {
    "Hang": "ko", "Thai": "th", "Grek": "el", "Hebr": "he", "Armn": "hy", "Geor": "ka", "Khmr": "km",
    "Laoo": "lo", "Mymr": "my", "Sinh": "si", "Taml": "ta", "Telu": "te", "Knda": "kn", "Mlym": "ml",
    "Gujr": "gu", "Guru": "pa", "Orya": "or", "Ethi": "am", "Tibt": "bo", "Thaa": "dv",
}  # fmt: skip
SHARED = ("Cyrl", "Arab", "Deva", "Beng")

_NON_LATIN_RUNS = {
    CHINESE_OR_JAPANESE: regex.compile(f"[{HAN}{KANA}]+"),
    **{script: regex.compile(rf"\p{{Script={script}}}+") for script in (*SHARED, *SOLE_LANGUAGE)},
}
_BEYOND_LATIN = re.compile(
    "[\u0370-\u1dff\u1f00-\u1fff\u3040-\ufdff\ufe70-\ufefc\uff66-\uffdc\U00020000-\U000323af]"
)
_LATIN_WORDS = re.compile("[A-Za-zÀ-ÖØ-öø-ɏ\u1e00-\u1eff]+")
_WORDS_PER_CHARACTER = {"Hani": 1.0, "Hang": 1.0}
_KANA_RUNS = re.compile(f"[{KANA}]+")


def script_weights(text: str) -> dict[str, float]:
    """About how many words each script has. Latin names turn up in every script, so they count little."""
    weights = {}
    rest = text
    while found := _BEYOND_LATIN.search(rest):
        script = _script_of_character(found[0])
        shorter = _NON_LATIN_RUNS[script].sub("", rest) if script else rest.replace(found[0], "")
        if script:
            weights[script] = (len(rest) - len(shorter)) * _WORDS_PER_CHARACTER.get(script, 0.4)
        rest = shorter
    if words := _LATIN_WORDS.findall(rest):
        weights[LATIN] = 0.5 * len(words) + sum(map(str.islower, words))
    return weights


def is_all_latin(text: str) -> bool:
    return text.isascii() or not _BEYOND_LATIN.search(text)


def main_script(text: str) -> str | None:
    weights = script_weights(text)
    return max(weights, key=weights.__getitem__, default=None)


@lru_cache(maxsize=8192)
def _script_of_character(character: str) -> str | None:
    return next((script for script, runs in _NON_LATIN_RUNS.items() if runs.match(character)), None)


def chinese_or_japanese(text: str) -> str:
    """`zh`, `zh-Hant` or `ja`, by the share of kana and by which national character set holds the text."""
    han = "".join(HAN_RUNS.findall(text))
    if count_in_runs(_KANA_RUNS, text) > 0.15 * len(han):
        return "ja"
    not_simplified, not_traditional, not_japanese = (
        han.encode(charset, "replace").count(b"?") for charset in ("gb2312", "big5", "shift_jis")
    )
    if not_simplified and not_traditional and not not_japanese:
        return "ja"
    return "zh-Hant" if not_traditional < not_simplified else "zh"
