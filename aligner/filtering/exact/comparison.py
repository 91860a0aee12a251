"""A pair's two embeddings, with each token's place in its text and its match on the other side."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from aligner.arrays import Flags, Floats, Ints, normalized
from aligner.embedding.encoder import Embedding, Encoder
from aligner.filtering.evidence import Span
from aligner.scoring.bleu import gloss_bleu
from aligner.scoring.fused import cosine_similarity, manhattan_similarity
from aligner.scoring.tokens import centred, closest_tokens


@dataclass(frozen=True)
class Tokens:
    """One side. Each array has an entry for each token."""

    text: str
    embedding: Embedding
    token_mean: Floats
    centred: Floats
    places: Ints  # the start and the end in the text
    starts_word: Flags
    best: Floats  # the highest cosine with the other side
    best_at: Ints  # the token that has it
    exclusive: Floats  # the same, less the lead of any rival that suits the matched token better

    def __len__(self) -> int:
        return len(self.best)

    @cached_property
    def directions(self) -> Floats:
        """Unit vectors without what all tokens share. They keep their sentence's topic."""
        return normalized(self.embedding.tokens - self.token_mean)

    def within(self, span: Span) -> Flags:
        return (self.places[:, 1] > span[0]) & (self.places[:, 0] < span[1])


class Comparison(NamedTuple):
    source: Tokens
    target: Tokens
    cosine: float
    manhattan: float
    gloss: float  # its BLEU

    @property
    def sides(self) -> tuple[Tokens, Tokens]:
        return self.source, self.target


def compare(texts: tuple[str, str], embeddings: tuple[Embedding, Embedding], encoder: Encoder) -> Comparison:
    """Each text has a token. It may have white space around it, which its embedding was made without."""
    vectors = [centred(embedding.tokens, encoder.token_mean) for embedding in embeddings]
    closest, sides = closest_tokens(*vectors), []
    for side, encoding in enumerate(encoder.tokenize([text.strip() for text in texts])):
        text, (best, best_at), (rival, _) = texts[side], closest[side], closest[1 - side]
        places = np.array(encoding.offsets) + len(text) - len(text.lstrip())
        starts_word = np.diff(np.array(encoding.word_ids), prepend=-1) != 0
        matches = best, best_at, (2 * best - rival[best_at]).clip(0)
        sides.append(
            Tokens(text, embeddings[side], encoder.token_mean, vectors[side], places, starts_word, *matches)
        )
    wholes = embeddings[0].vector, embeddings[1].vector
    cosine, manhattan = float(cosine_similarity(*wholes)), float(manhattan_similarity(*wholes))
    return Comparison(sides[0], sides[1], cosine, manhattan, gloss_bleu((sides[0].best, sides[1].best)))
