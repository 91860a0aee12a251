"""Where a side's words have no counterpart on the other."""

import numpy as np

from aligner.filtering.evidence import Marks, Span
from aligner.filtering.exact.comparison import Comparison, Tokens
from aligner.filtering.exact.features import heaviest_stretch
from aligner.text.measures import text_length
from aligner.text.words import word_spans

_MATCH_COSINE = 0.3
_SHORTEST = 6  # Articles and particles often have no counterpart, and that says nothing.


def unmatched_words(tokens: Tokens, lang: str) -> list[Span]:
    """Runs of words, none of whose tokens has a match of its own."""
    is_matched = tokens.exclusive > _MATCH_COSINE
    # Even if all tokens are matched, so that the first Chinese pair loads the dictionary, as a warm-up must.
    words = [
        span
        for start, end, is_one_word in word_spans(tokens.text, lang)
        for span in ([(start, end)] if is_one_word else tokens.places[tokens.within((start, end))].tolist())
    ]
    starts, ends = np.array(words, int).reshape(-1, 2).T
    matched = tokens.places[is_matched]
    is_alone = np.array(matched[:, 0].searchsorted(ends) <= matched[:, 1].searchsorted(starts, "right"))
    runs = np.flatnonzero(np.diff(is_alone, prepend=False, append=False)).reshape(-1, 2)
    spans = zip(starts[runs[:, 0]].tolist(), ends[runs[:, 1] - 1].tolist(), strict=True)
    return [(start, end) for start, end in spans if text_length(tokens.text[start:end]) >= _SHORTEST]


def longest_omission(compared: Comparison) -> Marks:
    """The stretch of one side that the other lacks most clearly."""
    level = max(side.exclusive.mean() for side in compared.sides)
    stretches = [heaviest_stretch(0.65 * level - side.exclusive) for side in compared.sides]
    side = int(stretches[1][0] > stretches[0][0])
    places = compared.sides[side].places[stretches[side][1]].tolist()
    spans = [(places[0][0], places[-1][1])] if places else []
    return ([], spans) if side else (spans, [])
