"""The units in which texts are compared: words, or characters where a script does not space its words."""

import unicodedata

import regex

# Korean spaces its words, but writes particles on to them.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+|[\p{{L}}\p{{N}}]\p{{M}}*"
_WORDS = regex.compile(_WORD, regex.V1)

WORD_OR_MARK = regex.compile(rf"{_WORD}|\S", regex.V1)


def words(text: str) -> list[str]:
    """Without case or punctuation."""
    return _WORDS.findall(unicodedata.normalize("NFKC", text).casefold())
