"""Words that are broken at a line's end: whether the hyphen is the word's own."""

import re
from collections.abc import Sequence

_BROKEN_WORD = re.compile(r"(?<![\w-])([\w-]*[^\W\d])([-‐\xad])\n(\w+)")
_WORD = re.compile(r"\w+")
_COMPOUND = re.compile(r"\b(?=(\w+-\w+))")
_KEEP_HYPHEN = frozenset({"cross", "half", "high", "long", "low", "non", "self", "short", "third", "well"})
_AFTER_HANGING_HYPHEN = frozenset({"and", "bzw", "oder", "und"})  # as in "pre- and post-war"
# In so long a text, some broken word would also stand whole.
_MANY_BREAKS, _MANY_WORDS = 5, 1000


def with_whole_words(paragraphs: Sequence[str]) -> list[str]:
    """The document's own words decide. A typesetter that breaks none of them breaks no others."""
    whole = "\n".join(paragraphs).lower()
    unbroken = _BROKEN_WORD.sub(" ", whole)
    words, compounds = set(_WORD.findall(unbroken)), set(_COMPOUND.findall(unbroken))
    breaks = [(left, right) for left, _, right in _BROKEN_WORD.findall(whole)]
    known_words = sum(left + right in words for left, right in breaks)
    known_compounds = sum(f"{left}-{right}" in compounds for left, right in breaks)
    would_show = len(breaks) > _MANY_BREAKS and len(words) > _MANY_WORDS
    breaks_words = known_words > 0 or not (known_compounds or would_show)

    def rejoined(found: re.Match[str]) -> str:
        left, hyphen, right = found.groups()
        start, end = left.lower(), right.lower()
        if hyphen == "\xad" or (start + end in words and f"{start}-{end}" not in compounds):
            return left + right
        if right in _AFTER_HANGING_HYPHEN:
            return f"{left}- {right}"
        is_compound = (
            f"{start}-{end}" in compounds
            or "-" in left
            or (start in _KEEP_HYPHEN and len(end) > 3)
            or not ((left[-1].islower() and right[0].islower()) or (left + right).isupper())
            or (min(len(start), len(end)) > 3 and start in words and end in words)
        )
        return f"{left}-{right}" if is_compound or not breaks_words else left + right

    return [_BROKEN_WORD.sub(rejoined, paragraph) for paragraph in paragraphs]
