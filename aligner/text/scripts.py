"""Which script a text is written in, and what that alone says of its language."""

import re

import regex

from aligner.text.measures import HAN, KANA, count_in_runs

LATIN, CHINESE_OR_JAPANESE = "Latn", "Hani"

SOLE_LANGUAGE = {
    "Hang": "ko", "Thai": "th", "Grek": "el", "Hebr": "he", "Armn": "hy", "Geor": "ka", "Khmr": "km",
    "Laoo": "lo", "Mymr": "my", "Sinh": "si", "Taml": "ta", "Telu": "te", "Knda": "kn", "Mlym": "ml",
    "Gujr": "gu", "Guru": "pa", "Orya": "or", "Ethi": "am", "Tibt": "bo", "Thaa": "dv",
}  # fmt: skip
_SHARED = ("Cyrl", "Arab", "Deva", "Beng")

_RUNS = regex.compile(
    "|".join(
        [
            r"(?P<Latn>\p{Latin}[\p{Latin}\p{M}]*)",
            f"(?P<Hani>[{HAN}{KANA}]+)",
            *(rf"(?P<{script}>\p{{Script={script}}}+)" for script in (*_SHARED, *SOLE_LANGUAGE)),
        ]
    )
)
_WORDS_PER_CHARACTER = {"Hani": 1.0, "Hang": 1.0}
_HAN_RUNS = re.compile(f"[{HAN}]+")
_KANA_RUNS = re.compile(f"[{KANA}]+")


def main_script(text: str) -> str | None:
    """The script that carries the text. Latin names and brands turn up in every script, so they count little."""
    weights: dict[str | None, float] = {}
    for run in _RUNS.finditer(text):
        script = run.lastgroup
        if script == LATIN:
            weight = 1.5 if run[0].islower() else 0.5
        else:
            weight = len(run[0]) * _WORDS_PER_CHARACTER.get(script or "", 0.4)
        weights[script] = weights.get(script, 0.0) + weight
    return max(weights, key=weights.__getitem__, default=None)


def chinese_or_japanese(text: str) -> str:
    """`zh`, `zh-Hant` or `ja`, by the share of kana and by which national character set holds the text."""
    han = "".join(_HAN_RUNS.findall(text))
    if count_in_runs(_KANA_RUNS, text) > 0.15 * len(han):
        return "ja"
    not_simplified, not_traditional, not_japanese = (
        han.encode(charset, "replace").count(b"?") for charset in ("gb2312", "big5", "shift_jis")
    )
    if not_simplified and not_traditional and not not_japanese:
        return "ja"
    return "zh-Hant" if not_traditional < not_simplified else "zh"
