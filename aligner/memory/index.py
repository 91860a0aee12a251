"""An inverted index of stems, from which a search knows the best score that each segment could have.

A term's row lists, as 16-bit offsets, the segments of one block that hold it. Counting them with NumPy is
fast enough that no term need be skipped for being common, so no match is lost.
"""

import json
from array import array
from collections import defaultdict
from collections.abc import Sequence
from sqlite3 import Connection

import numpy as np

from aligner.memory.parts import Part
from aligner.memory.similarity import upper_bound, wording

BLOCK = 1 << 16
MOST_WORDS = 1000  # a longer segment is matched only exactly

_LENGTHS = ""  # the term whose row holds each segment's number of words
_STORED = np.dtype("<u2")
_ROUNDING = 1e-9


def add(database: Connection, part: int, side: int, first: int, texts: Sequence[str]) -> None:
    """Index the segments numbered from `first`, which all lie in one block."""
    block, start = divmod(first, BLOCK)
    postings: defaultdict[str, array[int]] = defaultdict(lambda: array("H"))
    for offset, text in enumerate(texts, start):
        stems = wording(text).stems
        terms = _terms(stems) if len(stems) <= MOST_WORDS else []
        postings[_LENGTHS].append(len(terms))
        for term in terms:
            postings[term].append(offset)
    database.executemany(
        "INSERT INTO postings VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT DO UPDATE SET data = CAST(data || excluded.data AS BLOB)",
        (
            (part, side, term, block, np.asarray(postings[term], _STORED).tobytes())
            for term in sorted(postings)
        ),
    )


def candidates(
    database: Connection, part: Part, stems: list[str], min_score: float, most: int
) -> list[tuple[float, int]]:
    """The bound and the number of the segments that could reach the score, the highest bounds first."""
    lengths: dict[int, bytes] = {}
    postings: defaultdict[int, list[bytes]] = defaultdict(list)
    for term, block, data in database.execute(
        "SELECT term, block, data FROM postings "
        "WHERE part = ? AND side = ? AND term IN (SELECT value FROM json_each(?))",
        (part.id, part.side, json.dumps([_LENGTHS, *_terms(stems)], ensure_ascii=False)),
    ):
        if term == _LENGTHS:
            lengths[block] = data
        else:
            postings[block].append(data)

    # A segment does best when it holds nothing but the shared stems.
    counts = np.arange(1, len(stems) + 1)
    fewest = 1 + np.searchsorted(upper_bound(counts, len(stems), counts) + _ROUNDING, min_score)
    bounds, numbers = [np.empty(0)], [np.empty(0, np.int64)]
    for block, rows in postings.items():
        shared = np.bincount(np.frombuffer(b"".join(rows), _STORED))
        offsets = np.flatnonzero(shared >= fewest)
        sizes = np.frombuffer(lengths[block], _STORED)[offsets]
        bound = upper_bound(shared[offsets], len(stems), sizes) + _ROUNDING
        bounds.append(bound[bound >= min_score])
        numbers.append(offsets[bound >= min_score] + block * BLOCK)
    bound, number = np.concatenate(bounds), np.concatenate(numbers)
    best = np.lexsort((-number, -bound))[:most]
    return list(zip(bound[best].tolist(), number[best].tolist(), strict=True))


def _terms(stems: list[str]) -> list[str]:
    """A stem's second occurrence is a term of its own, so that shared terms count shared words."""
    seen: dict[str, int] = {}
    terms = []
    for stem in stems:
        count = seen[stem] = seen.get(stem, 0) + 1
        terms.append(stem if count == 1 else f"{stem} {count}")
    return terms
