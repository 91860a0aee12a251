"""An inverted index of stems, from which a search knows the best score that each segment could have.

A term's row lists, as 16-bit offsets, the segments of one block that hold it. Counting them with NumPy is
fast enough that no term need be skipped for being common, so no match is lost.
"""

import json
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from sqlite3 import Connection
from typing import Any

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
        terms = _indexed_terms(text)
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


def remove(database: Connection, part: int, side: int, number: int, text: str) -> None:
    """A term that no other segment of the block holds goes too."""
    block, offset = divmod(number, BLOCK)
    where = "WHERE (part, side, term, block) = (?, ?, ?, ?)"
    for term in (_LENGTHS, *_indexed_terms(text)):
        row = part, side, term, block
        for (data,) in database.execute(f"SELECT data FROM postings {where}", row).fetchall():
            values = np.frombuffer(data, _STORED).copy()
            if term == _LENGTHS:
                values[offset] = 0
            else:
                values = values[values != offset]
            database.execute(f"UPDATE postings SET data = ? {where}", (values.tobytes(), *row))
            database.execute(f"DELETE FROM postings {where} AND length(data) = 0", row)


def holding(database: Connection, part: Part, stems: list[str]) -> list[int]:
    """The segments that hold all the stems, the shortest first; then those that are too long to index."""
    sizes, numbers = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for first, lengths, shared in _blocks(database, part, stems):
        offsets = np.flatnonzero((shared == len(stems)) | (lengths == 0))
        sizes.append(np.where(lengths[offsets], lengths[offsets], MOST_WORDS + 1))
        numbers.append(offsets + first)
    size, number = np.concatenate(sizes), np.concatenate(numbers)
    ordered: list[int] = number[np.lexsort((-number, size))].tolist()
    return ordered


def candidates(
    database: Connection, part: Part, stems: list[str], min_score: float, most: int
) -> list[tuple[float, int]]:
    """The bound and the number of the segments that could reach the score, the highest bounds first."""
    # A segment does best when it holds nothing but the shared stems.
    counts = np.arange(1, len(stems) + 1)
    fewest = 1 + np.searchsorted(upper_bound(counts, len(stems), counts) + _ROUNDING, min_score)
    bounds, numbers = [np.empty(0)], [np.empty(0, np.int64)]
    for first, lengths, shared in _blocks(database, part, stems):
        offsets = np.flatnonzero(shared >= fewest)
        sizes = lengths[offsets]
        bound = upper_bound(shared[offsets], len(stems), sizes) + _ROUNDING
        bounds.append(bound[bound >= min_score])
        numbers.append(offsets[bound >= min_score] + first)
    bound, number = np.concatenate(bounds), np.concatenate(numbers)
    best = np.lexsort((-number, -bound))[:most]
    return list(zip(bound[best].tolist(), number[best].tolist(), strict=True))


def _blocks(database: Connection, part: Part, stems: list[str]) -> Iterator[tuple[int, Any, Any]]:
    """Each block's first number, its segments' lengths, and how many of the stems each of them holds."""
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
    for block, data in lengths.items():
        sizes = np.frombuffer(data, _STORED)
        offsets = np.frombuffer(b"".join(postings[block]), _STORED)
        yield block * BLOCK, sizes, np.bincount(offsets, minlength=len(sizes))


def _indexed_terms(text: str) -> list[str]:
    stems = wording(text).stems
    return _terms(stems) if len(stems) <= MOST_WORDS else []


def _terms(stems: list[str]) -> list[str]:
    """A stem's second occurrence is a term of its own, so that shared terms count shared words."""
    seen: dict[str, int] = {}
    terms = []
    for stem in stems:
        count = seen[stem] = seen.get(stem, 0) + 1
        terms.append(stem if count == 1 else f"{stem} {count}")
    return terms
