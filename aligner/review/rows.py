"""What a review is made of: a row for each link, which holds its sentences."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from aligner.alignment.pairs import AlignedPair
from aligner.alignment.results import Alignment
from aligner.review.evidence import RowEvidence, by_sentence
from aligner.text.sentences.splitting import join_sentences

SURE = 0.9  # the confidence under which a link is doubtful

_Score = Annotated[float, Field(allow_inf_nan=False)]


@dataclass(frozen=True, slots=True)
class RowSentence:
    """The parts of a split sentence share its id. A typed one has no id, and a deleted one is blank."""

    id: int | None
    text: str
    times: list[int] | None = None  # in subtitles: the start and end of the link that it came in


@dataclass(frozen=True, slots=True)
class RowScores:
    text_digest: str  # of the pair that was scored
    score: _Score | None
    bleu: _Score | None
    cosine: _Score | None
    manhattan: _Score | None
    reasons: list[str]
    estimated: bool = False
    quality: _Score | None = None
    evidence: list[RowEvidence] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Row:
    source: list[RowSentence]
    target: list[RowSentence]
    status: Literal["auto", "edited", "confirmed"]  # only `auto` links move on realigning
    confidence: Annotated[float, Field(ge=0, le=1)] | None  # the aligner's, if it made this link
    scores: RowScores | None
    settled: bool  # false from a change until the next realigning around it
    corrected: bool = False  # whether its text, and not its link, was changed since it was scored

    @property
    def sides(self) -> tuple[list[RowSentence], list[RowSentence]]:
        return self.source, self.target

    @property
    def texts(self) -> tuple[str, str]:
        source, target = map(join_sentences, texts_in(self.sides))
        return source, target

    @property
    def is_sure(self) -> bool:
        return self.status != "auto" or (self.confidence or 0) >= SURE

    def without_stale_scores(self) -> "Row":
        """A corrected text loses its scores, but its link keeps its confidence and the filter's reasons."""
        if not self.scores or self.scores.text_digest == _digest(self.texts):
            return self
        if self.corrected:
            return replace(self, scores=RowScores("", None, None, None, None, self.scores.reasons))
        return replace(self, scores=None, confidence=None)


@dataclass(frozen=True, slots=True)
class Splice:
    """Replaces `count` rows from `start`, which counts the rows as they were before the edit."""

    start: Annotated[int, Field(ge=0)]
    count: Annotated[int, Field(ge=1)]
    rows: Annotated[list[Row], Field(min_length=1)]


def rows_of(alignment: Alignment) -> list[Row]:
    source, target = sentences_of(alignment, 0), sentences_of(alignment, 1)
    return [row_of(pair, source, target) for pair in alignment.pairs]


def sentences_of(alignment: Alignment, column: int) -> list[RowSentence]:
    times = {
        index: (pair.source_times, pair.target_times)[column]
        for pair in alignment.pairs
        for index in pair.link[column]
    }
    texts = (alignment.source_sentences, alignment.target_sentences)[column]
    return [RowSentence(index, text, times.get(index)) for index, text in enumerate(texts)]


def row_of(pair: AlignedPair, source: Sequence[RowSentence], target: Sequence[RowSentence]) -> Row:
    sides = [source[index] for index in pair.source_ids], [target[index] for index in pair.target_ids]
    scores = RowScores(
        _digest((pair.source, pair.target)),
        pair.score,
        pair.bleu,
        pair.cosine,
        pair.manhattan,
        pair.reasons,
        pair.estimated,
        pair.quality,
        by_sentence(pair.evidence, texts_in(sides)),
    )
    return Row(*sides, "auto", pair.confidence, scores, settled=True)


def texts_in(sides: Iterable[list[RowSentence]]) -> list[list[str]]:
    return [[sentence.text for sentence in side] for side in sides]


def in_document_order(
    rows: Sequence[Row], column: int, unlinked: Iterable[RowSentence] = ()
) -> tuple[list[RowSentence], list[list[int]]]:
    """One side's sentences, and for each row the places of its own among them.

    Rows follow the source, so they are not in the target's order where a passage was moved.
    """
    placed: list[tuple[int, int | None, RowSentence]] = [(each.id or 0, None, each) for each in unlinked]
    previous = -1
    for number, row in enumerate(rows):
        for sentence in row.sides[column]:
            previous = previous if sentence.id is None else sentence.id
            placed.append((previous, number, sentence))
    placed.sort(key=lambda each: each[0])
    places: list[list[int]] = [[] for _ in rows]
    for place, (_, owner, _) in enumerate(placed):
        if owner is not None:
            places[owner].append(place)
    return [sentence for _, _, sentence in placed], places


def sentence_ids(rows: Iterable[Row]) -> set[tuple[int, int]]:
    """Column and id of each of the documents' sentences in these rows."""
    return {
        (column, sentence.id)
        for row in rows
        for column, side in enumerate(row.sides)
        for sentence in side
        if sentence.id is not None
    }


def _digest(texts: tuple[str, str]) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]
