"""Gold documents as examples to fit on: as they are, and damaged as real documents are."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

import numpy as np

from aligner.alignment.document import Document
from aligner.alignment.learned.features import Features, describe
from aligner.alignment.learned.resegmenting import resegmented, run_together
from aligner.alignment.search.candidates import shortlist
from aligner.alignment.search.lattice import Lattice
from aligner.alignment.search.passes import embedded_sides
from aligner.alignment.search.side import Side, Store
from aligner.arrays import Flags
from aligner.formats.gold import GoldDocument
from aligner.links import Link, alone
from aligner.runtime.progress import Progress, silent

_MOST_PIECE_LINKS, _FEWEST_PIECES = 200, 5
_GAP_LINKS = (1, 1, 1, 2, 4, 12, 30)
_EXCERPTS = 4


@dataclass(frozen=True)
class Example:
    lattice: Lattice
    features: Features
    wrong: Flags  # for each edge: does it contradict a gold link?
    gold: list[Link]


@dataclass(frozen=True)
class Piece:
    """A stretch of a document; nothing made from it is in another piece."""

    whole: Example
    damaged: list[Example]
    recut: list[Example]


def pieces(
    documents: Sequence[GoldDocument], new_store: Callable[[], Store], progress: Progress = silent
) -> Iterator[Piece]:
    chance, total = Random(0), sum(len(document.links) for document in documents)
    size, done = min(_MOST_PIECE_LINKS, max(total // _FEWEST_PIECES, 1)), 0
    for document in documents:
        with new_store() as store:
            sides = _sides(document, store)
            count = max(1, round(len(document.links) / size))
            for start, stop in pairwise(len(document.links) * part // count for part in range(count + 1)):
                links = document.links[start:stop]
                variants = [
                    _with_gaps(links, chance),
                    _with_long_gap(links, chance),
                    *(_excerpt(links, chance) for _ in range(_EXCERPTS)),
                ]
                if whole := _example(sides, links):
                    half = links[: len(links) // 2 + 1]
                    recut = resegmented(document, links, chance), run_together(document, half, chance)
                    damaged = [example for each in variants if (example := _example(sides, each))]
                    yield Piece(
                        whole, damaged, [_example(_sides(each, store), each.links) or whole for each in recut]
                    )
                progress("Reading gold links", done := done + len(links), total)


def _sides(document: GoldDocument, store: Store) -> list[Side]:
    both = Document.of("source", document.source, "und"), Document.of("target", document.target, "und")
    return embedded_sides(both, store)


def _with_gaps(links: list[Link], chance: Random) -> list[Link]:
    """Passages lose their translation, often two in a row on opposite sides, so that unrelated text meets."""
    damaged: list[Link] = []
    position = 0
    while position < len(links):
        kept, gap, side = chance.randrange(3, 25), chance.choice(_GAP_LINKS), chance.randrange(2)
        damaged += links[position : position + kept]
        position += kept
        for turn in range(1 + (chance.random() < 0.6)):
            damaged += _one_side(links[position : position + gap], (side + turn) % 2)
            position += gap
    return damaged


def _with_long_gap(links: list[Link], chance: Random) -> list[Link]:
    """Most of the piece is untranslated: its beginning, its middle or its end."""
    size = 2 * len(links) // 3
    start = chance.choice((0, len(links) // 6, len(links) // 6, len(links) - size))
    return links[:start] + _one_side(links[start : start + size], chance.randrange(2)) + links[start + size :]


def _excerpt(links: list[Link], chance: Random) -> list[Link]:
    """A very short document: whole, with a sentence untranslated, or beside an unrelated one."""
    size = chance.choice((1, 2, 3, 5, 8, 12))
    start = chance.randrange(max(len(links) - 2 * size, 1))
    kept, kind = links[start : start + size], chance.random()
    if kind < 0.4 and size > 1:
        lost = chance.randrange(size)
        return kept[:lost] + _one_side(kept[lost : lost + 1], chance.randrange(2)) + kept[lost + 1 :]
    if kind < 0.8 or start + size > len(links) - size:
        return kept
    return _one_side(kept, 0) + _one_side(links[-size:], 1)


def _one_side(links: list[Link], side: int) -> list[Link]:
    return [alone(index, side) for link in links for index in link[side]]


def _example(sides: Sequence[Side], links: list[Link]) -> Example | None:
    chosen = []
    for column, side in enumerate(sides):
        part = side.select(
            np.flatnonzero(np.isin(side.ids, [index for link in links for index in link[column]]))
        )
        if not len(part):
            return None
        chosen.append(replace(part, run=np.zeros(len(part), int)))
    candidates = shortlist(chosen[0], chosen[1])
    lattice, gold = candidates.lattice, set(links)
    listed = lattice.links(chosen[0].ids, chosen[1].ids)
    right = np.array([link in gold for link in listed])
    # Gold that no candidate can express (crossing, broken or very large links) leaves its sentences free.
    bound = [
        np.isin(side.ids, [index for link in gold.intersection(listed) for index in link[column]])
        for column, side in enumerate(chosen)
    ]
    wrong = ~right & (lattice.source.total(bound[0]) + lattice.target.total(bound[1]) > 0)
    position = [{index: row for row, index in enumerate(side.ids.tolist())} for side in chosen]
    renumbered = [
        Link(
            *(
                tuple(rows[index] for index in ids if index in rows)
                for rows, ids in zip(position, link, strict=True)
            )
        )
        for link in links
    ]
    return Example(lattice, describe(candidates, silent), wrong, renumbered)
