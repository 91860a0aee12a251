"""Sentences that a page header or a caption has cut in two, as text from print often has."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import regex

from aligner.alignment.pairs import Found
from aligner.alignment.search.side import Side
from aligner.links import alone

_MOST_LINES_BETWEEN = 16
_UNRELATED_COSINE = 0.2
_BREAKS_OFF = regex.compile(r"\p{Ll}[-,'’]?$", regex.REVERSE)
_GOES_ON = regex.compile(r"\p{Ll}\p{L}*[-'’ ,]+\p{L}{2}")

Decode = Callable[[Side, Side], list[Found]]


def rejoined(path: list[Found], sides: Sequence[Side], decode: Decode) -> list[Found]:
    """The path, with each such sentence in one link where it then matches its translation better."""
    path = list(path)
    for column, side in enumerate(sides):
        place = {index: number for number, each in enumerate(path) for index in each.link[column]}
        untouched = len(path)  # going backwards, the places before a change stay true
        for before, after in sorted(_interruptions(side), key=lambda ends: (-ends[1], ends[0])):
            first, last = place[before], place[after]
            between = [index for index in range(before + 1, after) if index in place]
            if last < untouched and all(
                _is_foreign(index, path[place[index]], sides, column) for index in between
            ):
                near = slice(max(first - 1, 0), min(last + 2, untouched))
                trial = decode(
                    *(_part(sides[n], path[near], n, between if n == column else []) for n in (0, 1))
                )
                joined = next(each for each in trial if before in each.link[column])
                if after in joined.link[column] and joined.cosine > max(
                    path[first].cosine, path[last].cosine
                ):
                    path[near] = [
                        *trial,
                        *(Found(alone(index, column), joined.confidence) for index in between),
                    ]
                    untouched = near.start
    return path


def _is_foreign(index: int, found: Found, sides: Sequence[Side], column: int) -> bool:
    """Whether the line has no link, or only rides along in one."""
    side, other = sides[column], sides[1 - column]
    opposite = other.vectors[other.ids.searchsorted(found.link[1 - column])]
    rides_along = (
        len(found.link[column]) > 1
        and (opposite @ side.vectors[side.ids.searchsorted(index)]).max() < _UNRELATED_COSINE
    )
    return not len(opposite) or bool(rides_along)


def _interruptions(side: Side) -> Iterator[tuple[int, int]]:
    """The ids of a line that breaks off and of a later one that starts in mid-sentence."""
    previous = 0
    for row, text in enumerate(side.texts):
        if _GOES_ON.match(text):
            for earlier in range(max(row - _MOST_LINES_BETWEEN - 1, previous), row - 1):
                if _BREAKS_OFF.match(side.texts[earlier]):
                    yield int(side.ids[earlier]), int(side.ids[row])
            previous = row


def _part(side: Side, links: Sequence[Found], column: int, left_out: Sequence[int]) -> Side:
    """The links' sentences, as adjacent as if those `left_out` had never been there."""
    rows = side.ids.searchsorted(
        sorted({index for each in links for index in each.link[column]} - {*left_out})
    )
    return replace(side.select(rows), run=side.run[rows])
