"""A pair's evidence, sentence by sentence, since a review shows sentences and not their joined text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from aligner.filtering.evidence import SIDES, Evidence, Side
from aligner.text.sentences.splitting import join_sentences

Sentences = Sequence[Sequence[str]]  # the source's, and the target's


@dataclass(frozen=True, slots=True)
class RowEvidence:
    side: Side
    sentence: int  # counted within the row's side
    start: int  # in code points of that sentence
    end: int
    reason: str


def by_sentence(evidence: Iterable[Evidence], sides: Sentences) -> list[RowEvidence]:
    found = []
    for each in evidence:
        sentences = sides[SIDES.index(each.side)]
        for number, (sentence, shift) in enumerate(zip(sentences, _shifts(sentences), strict=True)):
            start = max(each.start - shift, _indent(sentence))
            end = min(each.end - shift, len(sentence.rstrip()))
            if start < end:
                found.append(RowEvidence(each.side, number, start, end, each.reason))
    return found


def in_joined_text(evidence: Iterable[RowEvidence], sides: Sentences) -> list[Evidence]:
    return [
        Evidence(each.side, each.start + shift, each.end + shift, each.reason)
        for each in evidence
        for number, shift in enumerate(_shifts(sides[SIDES.index(each.side)]))
        if number == each.sentence
    ]


def _shifts(sentences: Sequence[str]) -> Iterator[int]:
    """For each sentence, what turns a place in it into that place in the joined text."""
    joined, position = join_sentences(sentences), 0
    for sentence in sentences:
        position = joined.index(sentence.strip(), position)
        yield position - _indent(sentence)
        position += len(sentence.strip())


def _indent(sentence: str) -> int:
    return len(sentence) - len(sentence.lstrip())
