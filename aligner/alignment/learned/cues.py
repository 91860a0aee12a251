"""What a sentence's punctuation and spelling say, in any script."""

import numpy as np
import regex

from aligner.arrays import Floats

_CLOSING = r"[\p{Pe}\p{Pf}\p{Pi}\"' ]{0,6}$"
# How a sentence meets its neighbours.
_ENDINGS = [
    regex.compile(pattern, regex.REVERSE)
    for pattern in (
        r"[?？؟]" + _CLOSING,
        r"[!！]" + _CLOSING,
        r"[;；؛,，、]" + _CLOSING,
        r"[:：]" + _CLOSING,
        r"(?:…|\.\s?\.|[—–-])" + _CLOSING,
        r"[\p{L}\p{N}\p{M}]" + _CLOSING,
        r"[\p{Pf}\p{Pi}\"'」』]$",
    )
]
_OPENINGS = [regex.compile(pattern) for pattern in (r"\p{Ll}", r"[\p{Pi}\p{Pf}\"'「『„—–-]", r"\p{Ps}")]
# What a translation tends to have as many of.
_MARKS = [
    regex.compile(pattern)
    for pattern in (
        r"[?？؟]",
        r"[!！]",
        r"[“”„«»\"「」『』]|(?<![\p{Latin}])['‘’]|['‘’](?![\p{Latin} ])|(?<=\p{P})['’]",
        r"[(（]",
        r"[:：]",
        r"\d+",
        r"[,，;；:：،。.!?！？—]+",
    )
]
_LETTERS = regex.compile(r"[\p{L}\p{M}]+")

ENDINGS = slice(0, len(_ENDINGS))
UNPUNCTUATED = 5  # the ending in a letter or a digit
OPENINGS = slice(ENDINGS.stop, ENDINGS.stop + len(_OPENINGS))
MARKS = slice(OPENINGS.stop, OPENINGS.stop + len(_MARKS))
LETTER_SHARE = MARKS.stop


def cues(text: str) -> list[float]:
    return [
        *(bool(ending.match(text)) for ending in _ENDINGS),
        *(bool(opening.match(text)) for opening in _OPENINGS),
        *(len(mark.findall(text)) for mark in _MARKS),
        len("".join(_LETTERS.findall(text))) / len(text),
    ]


def cue_table(texts: list[str]) -> Floats:
    return np.array([cues(text) for text in texts], np.float32)
