"""Whether two sides' numbers disagree. Embeddings hardly notice a changed number."""

import math
import re

from aligner.text.numbers.mentions import Mention, in_figures, in_words, plain_digits
from aligner.text.numbers.quantities import quantities
from aligner.text.numbers.words import CJK_UNITS

Spans = list[tuple[int, int]]

LANGUAGES_WITH_NUMBER_WORDS = frozenset({"en", "ja", "yue", "zh"})

_FIGURES = re.compile(rf"\d(?:[.,]?\d)*(?: ?[{''.join(CJK_UNITS)}])?")
_MOST_COMPARED = 50  # leftovers a side: a table with more is judged on its first ones


def numbers_disagree(source: str, target: str, words_are_known: bool = False) -> bool:
    return disagreeing_numbers(source, target, words_are_known) is not None


def disagreeing_numbers(
    source: str, target: str, words_are_known: bool = False
) -> tuple[Spans, Spans] | None:
    """Where each side has a number that the other lacks. A number on one side alone may be spelled out.

    Where both languages' number words are known, one of the two may be in words: `twelve` against `15`.
    """
    our_figures, their_figures = sorted(_FIGURES.findall(source)), sorted(_FIGURES.findall(target))
    if our_figures == their_figures or not (words_are_known or (our_figures and their_figures)):
        return None
    source, target = plain_digits(source), plain_digits(target)
    ours, theirs = _cancel(in_figures(source), in_figures(target))
    if ours and theirs and not all(len(mention.parts) == 2 for mention in ours + theirs):  # 1.5 is not 5.1
        ours, theirs = _cancel_parts(ours, theirs)
    if not (ours and theirs) and not (words_are_known and (ours or theirs)):
        return None
    ours, their_words = _cancel(ours, in_words(target))
    theirs, our_words = _cancel(theirs, in_words(source))
    if not (ours and theirs):
        if not words_are_known or not any(mention.is_firm for mention in ours + theirs):
            return None
        our_words, their_words = _cancel(our_words, their_words)
        ours = ours or [word for word in our_words if word.is_firm]
        theirs = theirs or [word for word in their_words if word.is_firm]
    left = _unconverted(ours, source, target), _unconverted(theirs, target, source)
    return left if all(left) else None


def _unconverted(mentions: list[Mention], text: str, other: str) -> Spans:
    """The places of the mentions, but for those that the other text has in another unit."""
    theirs = quantities(other)[:_MOST_COMPARED]
    converted = [one.span for one in quantities(text)[:_MOST_COMPARED] if any(map(one.is_converted, theirs))]
    spans = sorted({mention.span for mention in mentions})
    return [span for span in spans if not any(start <= span[0] < end for start, end in converted)]


def _cancel(ours: list[Mention], theirs: list[Mention]) -> tuple[list[Mention], list[Mention]]:
    """What is left of each side. Equal numbers cancel one for one, so 20 and 20 are not 20 and 50."""
    if not ours or not theirs:
        return ours, theirs
    waiting: dict[float, list[int]] = {}
    for index, mention in enumerate(theirs):
        for value in mention.values:
            waiting.setdefault(value, []).append(index)
    taken: set[int] = set()
    ours = [mention for mention in ours if not _take(mention, waiting, taken)][:_MOST_COMPARED]
    theirs = [mention for index, mention in enumerate(theirs) if index not in taken][:_MOST_COMPARED]
    return (
        [one for one in ours if not any(_may_be(one, other) or _may_be(other, one) for other in theirs)],
        [one for one in theirs if not any(_may_be(one, other) or _may_be(other, one) for other in ours)],
    )


def _cancel_parts(ours: list[Mention], theirs: list[Mention]) -> tuple[list[Mention], list[Mention]]:
    """The same with 3.5.2020 as three numbers. If no part finds a match, they were whole after all."""
    our_parts, their_parts = (
        [part for mention in side for part in _parts(mention)] for side in (ours, theirs)
    )
    left = _cancel(our_parts, their_parts)
    return left if len(left[0]) < len(our_parts) else (ours, theirs)


def _parts(mention: Mention) -> list[Mention]:
    return [Mention({value}, is_firm=False, span=mention.span) for value in mention.parts] or [mention]


def _take(mention: Mention, waiting: dict[float, list[int]], taken: set[int]) -> bool:
    for value in sorted(mention.values, reverse=True):
        while waiting.get(value):
            if (index := waiting[value].pop()) not in taken:
                taken.add(index)
                return True
    return False


def _may_be(one: Mention, other: Mention) -> bool:
    """Whether `other` can be another way to put `one`."""
    if not one.variants.isdisjoint(other.values):
        return True
    return any(
        any(math.isclose(value, estimate, rel_tol=0.1) for estimate in one.estimates)
        or (one.is_firm and any(_is_scaled(value, small) for small in one.values))
        for value in other.values
    )


def _is_scaled(large: float, small: float) -> bool:
    """3,500,000 beside 3.5 and a word for million in a language that is not listed."""
    return large >= 10_000 and any(math.isclose(large, small * 1000**power) for power in (1, 2, 3, 4))
