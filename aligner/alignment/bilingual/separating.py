"""Parting a document into its two languages: by each line's words, and by where it stands."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from aligner.alignment.bilingual.languages import CONVINCING, SURE, Pair, log_odds, script_of_line
from aligner.formats.documents.blocks import Block, Code, Content, as_lines, joined, seen, units_of
from aligner.text.languages.codes import script_group
from aligner.text.languages.scripts import LATIN, is_all_latin
from aligner.text.measures import ends_sentence, text_length

_GAP = re.compile(r"\s+(?:[/|｜]\s*)?|[/|｜]\s*|(?<=[。！？])(?![”’」』）])|(?<=[.!?])(?=[^\x00-\u3000])")
_OPENERS = "“\"'¿¡("
_MOST_UNEVEN = 3  # a translation's length, to its original's
_LONGEST_MIXED_LINE = 3000


class Line(NamedTuple):
    block: int  # its number
    content: Content
    text: str


def lines_of(blocks: Sequence[Block], *, halved: bool = False) -> list[Line]:
    """With `halved`, a line that holds a text and then its translation in another script is two."""
    return [
        Line(number, part, text)
        for number, block in enumerate(blocks)
        for line in _cut(block.content, [found.span() for found in re.finditer("\n", block.text)])
        for part in (_halves(line, block, blocks[max(number - 1, 0) : number + 2]) if halved else [line])
        if (text := seen(part).strip())
    ]


def separated(blocks: Sequence[Block], lines: Sequence[Line], langs: Pair) -> tuple[list[Block], list[Block]]:
    """The blocks of the first language, and those of the second."""
    odds = [log_odds(line.text, langs) for line in lines]
    places = _places(blocks, lines)
    by_place: defaultdict[Hashable, Counter[bool]] = defaultdict(Counter)
    for place, each in zip(places, odds, strict=True):
        if place is not None and abs(each) >= CONVINCING:
            by_place[place][each > 0] += 1
    evidence = [each + _lean(by_place[place]) for each, place in zip(odds, places, strict=True)]
    sure = [
        (one > 0) == (other > 0) for one, other in pairwise(odds) if min(abs(one), abs(other)) >= CONVINCING
    ]
    sides: tuple[list[Block], list[Block]] = [], []
    chosen = zip(_likeliest_sides(evidence, _lean(Counter(sure))), lines, strict=True)
    for (side, number), group in groupby(chosen, lambda each: (each[0], each[1].block)):
        block = replace(blocks[number], content=as_lines(line.content for _, line in group))
        if not block.cell or any(map(str.isalpha, block.text)):  # a column may only number the rows
            sides[side].append(block)
    return sides


def has_two_scripts(langs: Pair) -> bool:
    return script_group(langs[0]) != script_group(langs[1])


def _lean(counts: Counter[bool]) -> float:
    """The log-odds of True, kept below what a line's own words can say."""
    return max(-SURE / 2, min(SURE / 2, math.log((counts[True] + 0.5) / (counts[False] + 0.5))))


def _places(blocks: Sequence[Block], lines: Sequence[Line]) -> list[Hashable]:
    """What lines of one language tend to share: a table's column, or being first or last in their block."""
    places: list[Hashable] = []
    for _, group in groupby(lines, lambda line: blocks[line.block].times or line.block):
        first, *others = group
        if others:
            places += ["first", *[None] * (len(others) - 1), "last"]
        else:
            cell = blocks[first.block].cell
            places.append(cell and (cell[0], cell[2]))
    return places


def _likeliest_sides(evidence: Sequence[float], staying: float) -> list[int]:
    """By Viterbi's algorithm. `staying` is the log-odds that a line has the language of the one before."""
    best, origins = [0.0, 0.0], []
    for odds in evidence:
        ways = [[best[last] + staying * (last == side) for last in (0, 1)] for side in (0, 1)]
        origins.append([way.index(max(way)) for way in ways])
        best = [max(ways[0]) + odds, max(ways[1])]
    sides = [best.index(max(best))]
    for origin in reversed(origins):
        sides.append(origin[sides[-1]])
    return sides[-2::-1]


def _halves(line: Content, block: Block, around: Sequence[Block]) -> list[Content]:
    text = seen(line)
    if is_all_latin(text) or len(text) > _LONGEST_MIXED_LINE:
        return [line]
    for start, end in _gaps_beside_latin(text):
        left, right = text[:start], text[end:]
        lengths = text_length(left), text_length(right)
        # Both halves are sentences, or neither is: "Install it on Windows" in Chinese ends in Latin too.
        is_title = not ends_sentence(text) and (block.kind != "cue" or text[start:end].strip())
        is_closed = ends_sentence(left) and ends_sentence(right)
        is_mixed = (script_of_line(left) == LATIN) != (script_of_line(right) == LATIN)
        is_even = max(lengths) <= _MOST_UNEVEN * min(lengths)
        # A name that the original beside it has too is no translation.
        latin = left if is_all_latin(left) or not is_all_latin(right) else right
        is_name = sum(each.text.count(latin) for each in around) > 1
        if is_mixed and is_even and (is_closed or (is_title and not is_name)):
            return list(_cut(line, [(start, end)]))
    return [line]


def _gaps_beside_latin(text: str) -> list[tuple[int, int]]:
    """Those that part a capitalized Latin text from all letters of other scripts. The nearest come first."""
    foreign = [index for index, char in enumerate(text) if char.isalpha() and not is_all_latin(char)]
    gaps = [gap.span() for gap in _GAP.finditer(text)] if foreign else []
    after = [gap for gap in gaps if gap[0] > foreign[-1] and text[gap[1] :].lstrip(_OPENERS)[:1].isupper()]
    before = [gap for gap in reversed(gaps) if gap[1] <= foreign[0]]
    return after + before if text.lstrip(f"{_OPENERS}0123456789. ")[:1].isupper() else after


def _cut(content: Content, gaps: Sequence[tuple[int, int]]) -> Iterator[Content]:
    """What stands between these spans of its text. A code goes where it begins."""
    if not gaps:
        yield content
        return
    parts: list[list[str | Code]] = [[] for _ in range(len(gaps) + 1)]
    position = number = 0
    for unit in units_of(content):
        number += number < len(gaps) and position >= gaps[number][1]
        if isinstance(unit, Code) or number == len(gaps) or position < gaps[number][0]:
            parts[number].append(unit)
        position += len(unit.text) if isinstance(unit, Code) else 1
    yield from map(joined, parts)
