"""A sentence's words, each with its vector. Addresses, code and figures have none."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import regex

from aligner.arrays import Floats, normalized
from aligner.embedding.encoder import Encoder
from aligner.embedding.store import EmbeddingStore
from aligner.text.words import word_spans
from aligner.translation.protection.masking import NOT_PROSE

# Such as `:mod:` and `code`, example.org/path, snake_case, call() and H5N1.
_NOT_WORDS = regex.compile(
    rf"{NOT_PROSE.pattern}|(?::[a-z:]{{1,30}}:)?`+[ -_a-~]{{1,200}}`+"
    r"|(?<![A-Za-z-])[A-Za-z-]*+(?:(?:[0-9_\\]|\(\)|[./@](?=[A-Za-z]))[A-Za-z-]*+)+"
)
# A French or Italian article that is written on to a word, and the English possessive.
_CLITIC = regex.compile(r"(?:(?i:[cdjlmnst]|qu|\p{L}{0,4}ll|un)['’](?=\p{L}{2}))?(?P<word>.+?)(?:['’]s)?")


class Unit(NamedTuple):
    start: int
    end: int
    is_word: bool  # or it is a token, where the script does not show its words


@dataclass(frozen=True)
class Units:
    text: str
    units: list[Unit]
    vectors: Floats

    def words(self) -> list[str]:
        return [self.text[start:end] for start, end, _ in self.units]

    def phrase(self, first: int, last: int) -> str:
        return " ".join(self.text[self.units[first].start : self.units[last].end].split())

    def gap_after(self, unit: int) -> str:
        return self.text[self.units[unit].end : self.units[unit + 1].start]


def units_of(text: str, lang: str, store: EmbeddingStore) -> Units:
    offsets = np.array(store.encoder.tokenize([text])[0].offsets, int).reshape(-1, 2)
    units: list[Unit] = []
    for start, end, is_word in word_spans(_NOT_WORDS.sub(lambda found: " " * len(found[0]), text), lang):
        if is_word and (bare := _CLITIC.fullmatch(text, start, end)):
            units.append(Unit(*bare.span("word"), is_word))
        else:
            pieces = offsets[(offsets[:, 0] < end) & (offsets[:, 1] > start)].clip(start, end).tolist()
            units += [Unit(first, last, False) for first, last in pieces]
    bounds = np.array(units, np.int64).reshape(-1, 3)
    holds = (offsets[:, 0] < bounds[:, 1:2]) & (offsets[:, 1] > bounds[:, :1])
    tokens = store.tokens(text)
    # The sentence's own mean is its language and topic, unless the sentence is only a word or two.
    tokens = normalized(tokens - tokens.sum(axis=0) / (len(tokens) + 4))
    return Units(text, units, normalized(holds.astype(np.float32) @ tokens))


def vectors_of(encoder: Encoder, texts: list[str]) -> Floats:
    """Of words or phrases that are embedded alone, with no sentence around them."""
    rows = np.empty((len(texts), len(encoder.sentence_mean)), np.float32)
    for index, embedding in encoder.embed(texts):
        rows[index] = embedding.vector
    return normalized(rows)
