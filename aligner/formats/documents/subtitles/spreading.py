"""Cutting a translation into the lines that its original had."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from aligner.formats.documents.blocks import Code, Content, units_of
from aligner.text.measures import UNSPACED
from aligner.text.words import word_spans

_PAUSES = tuple(",;:.!?…，、；：。！？")
_PAUSE_WORTH = 0.25  # of a line's length: so far a cut moves to fall at a comma or a stop
_UNSPACED = re.compile(f"[{UNSPACED}]")
_BETWEEN_WORDS = re.compile(r"(?<=[^\s\0])\0* +(?=\0*[^\s\0!?:;»])")  # \0 stands for a code
_OPENERS = "“‘「『（《【"


def spread(content: Content, lengths: Sequence[int]) -> list[Content]:
    """A part for each length, in proportion to it, cut between words. With too few words, some are empty."""
    units = units_of(content)
    text = "".join(unit if isinstance(unit, str) else "\0" for unit in units)
    places = _places(text, units)
    ends = list(accumulate(lengths))
    at_pauses = {place for place in places if text[:place].rstrip(" \0").endswith(_PAUSES)}
    worth = _PAUSE_WORTH * len(text) / len(ends)
    cuts = [0]
    for number, end in enumerate(ends[:-1], 1):
        later = [place for place in places if place > cuts[-1]]
        free = later[: max(1, len(later) - (len(ends) - 1 - number))]  # leave a word for each later line
        ideal = len(text) * end / ends[-1]
        misses = {place: abs(place - ideal) - worth * (place in at_pauses) for place in free}
        cuts.append(min(misses, key=misses.__getitem__, default=len(text)))
    return _closed([units[start:end] for start, end in pairwise([*cuts, len(text)])])


def _places(text: str, units: Sequence[str | Code]) -> list[int]:
    """Where a line may begin: at a word, or at the codes and quotes that open before it."""
    places = {found.end() for found in _BETWEEN_WORDS.finditer(text)}
    for start, _, _ in word_spans(text, "zh"):
        if _UNSPACED.match(text, start):
            while start and (text[start - 1] in _OPENERS or getattr(units[start - 1], "depth", 0) > 0):
                start -= 1
            places |= {start} if text[:start].strip("\0 ") else set()
    return sorted(places)


def _closed(parts: list[list[str | Code]]) -> list[Content]:
    """Formatting that a cut falls in is closed there, and opened again in the next line."""
    openings: list[int] = []
    codes = [unit for part in parts for unit in part if isinstance(unit, Code) and unit.depth]
    partner: dict[int, Code] = {}
    for number, code in enumerate(codes):
        if code.depth > 0:
            openings.append(number)
        elif openings:
            partner[openings.pop()] = code
    contents: list[Content] = []
    opened: list[int] = []
    number = 0
    for part in parts:
        before = [codes[each] for each in opened]
        for unit in part:
            if isinstance(unit, Code) and unit.depth:
                opened = [*opened, number] if number in partner else opened[:-1]
                number += 1
        while part and part[-1] == " ":
            part.pop()
        contents.append((*before, *part, *(partner[each] for each in reversed(opened))))
    return contents
