"""Text with protected spans: inline codes, glossary terms, URLs and all else that a model must not change.

To translate text with inline codes, give `as_string(text)` to `translate`, and its result to `restored`.
"""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import NamedTuple

import regex

# In a string, a span is written as a variable. Its name has a noncharacter, so that no text looks like it.
_SIGN = "\ufdd2"
_VARIABLE = regex.compile(rf"(?P<before> ?)\{{{_SIGN}(?P<number>[0-9]+)\}}(?P<after> ?)")


class Span(NamedTuple):
    raw: str  # what it stands for
    depth: int = 0  # 1 opens a pair of inline codes, and -1 closes one
    is_term: bool = False  # it is in the target language already


Part = str | Span
Protected = tuple[Part, ...]


def joined(parts: Iterable[Part]) -> Protected:
    """With neighbouring strings made one, so that equal texts compare equal."""
    whole: list[Part] = []
    for is_text, group in groupby(parts, lambda part: isinstance(part, str)):
        neighbours = list(group)
        whole += [plain(neighbours)] if is_text else neighbours
    return tuple(whole)


def plain(text: Iterable[Part]) -> str:
    return "".join(part if isinstance(part, str) else part.raw for part in text)


def as_string(text: Protected) -> str:
    return "".join(
        part.replace(_SIGN, "") if isinstance(part, str) else f"{{{_SIGN}{number}}}"
        for number, part in enumerate(text)
    )


def restored(text: Protected, translation: str) -> Protected:
    """The translation of `as_string(text)`, with each of the text's spans in it exactly once."""
    spans = {number: part for number, part in enumerate(text) if isinstance(part, Span)}
    variables = list(_VARIABLE.finditer(translation))
    found = [int(variable["number"]) for variable in variables]
    is_sound = sorted(found) == list(spans) and _pairs(found, spans) == _pairs(spans, spans)
    # Where the model has lost or crossed codes, they fill its places in their old order.
    ordered = (spans[number] for number in (found if is_sound else spans))
    parts: list[Part] = []
    end = 0
    for variable in variables:
        span = next(ordered, Span(""))
        # Models space a variable like a word, but a pair of codes touches what it encloses.
        before, after = variable["before"] * (span.depth >= 0), variable["after"] * (span.depth <= 0)
        parts += [translation[end : variable.start()], before, span, after]
        end = variable.end()
    return joined([*parts, translation[end:], *ordered])


def _pairs(order: Iterable[int], spans: Mapping[int, Span]) -> set[tuple[int, int]]:
    """Which code closes which, when they come in this order."""
    opened, pairs = [], set()
    for number in order:
        if spans[number].depth > 0:
            opened.append(number)
        elif spans[number].depth < 0:
            pairs.add((opened.pop() if opened else -1, number))
    return pairs
