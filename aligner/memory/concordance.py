"""Finding the segments that hold a phrase."""

import json
import unicodedata
from collections.abc import Iterator
from sqlite3 import Connection

import regex

from aligner.memory import index
from aligner.memory.parts import Part
from aligner.memory.similarity import STEM_LETTERS, wording
from aligner.memory.words import words

_SEGMENTS_AT_ONCE = 256


def holders(database: Connection, part: Part, phrase: str) -> Iterator[tuple[float, int]]:
    """The number of each segment whose source holds the phrase, after the share of it that the phrase is.

    The shortest come first. Case and punctuation are ignored, and the last word may go on: `valve(s)`.
    """
    wanted = wording(phrase)
    if not 0 < len(wanted.words) <= index.MOST_WORDS:
        return
    may_go_on = wanted.words[-1].isalpha() and len(wanted.words[-1]) >= STEM_LETTERS
    spaced = f" {' '.join(wanted.words)}{'' if may_go_on else ' '}"
    # Very many segments may hold the words apart, and this rules them out faster than splitting them would.
    rough = regex.compile(r"[^\p{L}\p{N}]*".join(map(regex.escape, wanted.words)))
    numbers = index.holding(database, part, wanted.stems)
    for start in range(0, len(numbers), _SEGMENTS_AT_ONCE):
        for number, text in database.execute(
            f"SELECT number, text{part.side} FROM json_each(?) AS asked "
            "CROSS JOIN segments ON part = ? AND number = asked.value ORDER BY asked.key",
            (json.dumps(numbers[start : start + _SEGMENTS_AT_ONCE]), part.id),
        ):
            if rough.search(unicodedata.normalize("NFKC", text).casefold()):
                held = words(text)
                if spaced in f" {' '.join(held)} ":
                    yield len(wanted.words) / len(held), number
