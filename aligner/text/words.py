"""Where a text's words are."""

import regex

from aligner.text.languages.codes import base_language
from aligner.text.measures import UNSPACED

_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_WORD = regex.compile(
    rf"{_LETTER}+(?:[-'’]{_LETTER}+)*|(?P<unspaced>[[{UNSPACED}]&&[\p{{L}}\p{{M}}]]+)", regex.V1
)


def word_spans(text: str, lang: str) -> list[tuple[int, int, bool]]:
    """Start, end, and whether it is one word. Unspaced text other than Chinese comes as undivided runs."""
    spans = []
    for found in _WORD.finditer(text):
        if found["unspaced"] and base_language(lang) in ("zh", "yue"):
            import rjieba

            spans += [
                (found.start() + start, found.start() + end, True)
                for _, start, end in rjieba.tokenize(found[0])
            ]
        else:
            spans.append((found.start(), found.end(), not found["unspaced"]))
    return spans
