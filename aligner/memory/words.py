"""The units in which texts are compared: words, or characters where a script does not space its words."""

import unicodedata

import regex

from aligner.text.measures import HANGUL, UNSPACED

# Korean spaces its words, but writes particles on to them.
_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}{HANGUL}]]+|[\p{{L}}\p{{N}}]\p{{M}}*"
_WORDS = regex.compile(_WORD, regex.V1)

WORD_OR_MARK = regex.compile(rf"{_WORD}|\S", regex.V1)


def words(text: str) -> list[str]:
    """Without case or punctuation."""
    return _WORDS.findall(unicodedata.normalize("NFKC", text).casefold())
