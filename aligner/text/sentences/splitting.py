"""Running text into sentences, and sentences back into text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from aligner.text.measures import HAN_OR_KANA, QUOTES, SOUTHEAST_ASIAN
from aligner.text.sentences.boundaries import boundaries
from aligner.text.sentences.paragraphs import paragraph_spans

Span = tuple[int, int]

_WIDE = f"[{HAN_OR_KANA}\u3001-\u303f\uff01-\uff65]"  # with their punctuation
_NEUTRAL = f"[{QUOTES}…—]{{0,6}}"
_HAS_WIDE = re.compile(_WIDE)
_ENDS_WIDE = re.compile(f"{_WIDE}{_NEUTRAL}$")
_STARTS_WIDE = re.compile(f"{_NEUTRAL}{_WIDE}")
_BROKEN_WORD = re.compile(rf"(?:\w[-\u00ad—]|[{SOUTHEAST_ASIAN}])$")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # the span from start to end, with its wrapped lines joined
    start: int
    end: int
    starts_paragraph: bool


def split_sentences(text: str, lang: str) -> list[Sentence]:
    """Every character but white space lands in exactly one sentence."""
    sentences = []
    for offset, paragraph_end in paragraph_spans(text):
        paragraph = text[offset:paragraph_end]
        for start, end in sentence_spans(paragraph, lang):
            sentences.append(Sentence(unwrap(paragraph[start:end]), offset + start, offset + end, start == 0))
    return sentences


def sentence_spans(paragraph: str, lang: str, unbroken: Sequence[Span] = ()) -> list[Span]:
    """No sentence ends in or right after an `unbroken` span, such as a clause's number or program code."""
    inside = {position for start, end in unbroken for position in range(start + 1, end + 1)}
    ends = [end for end in boundaries(paragraph, lang) if end not in inside]
    return [
        (end - len(paragraph[start:end].lstrip()), end) for start, end in pairwise([0, *ends, len(paragraph)])
    ]


def join_sentences(sentences: Iterable[str]) -> str:
    """One text, with a space between sentences unless they are Chinese or Japanese. Blanks are skipped."""
    parts = [stripped for sentence in sentences if (stripped := sentence.strip())]
    return "".join([*parts[:1], *(_gap(left, right) + right for left, right in pairwise(parts))])


def _gap(left: str, right: str) -> str:
    tail = left[-20:]
    unspaced = _ENDS_WIDE.search(tail) or (_STARTS_WIDE.match(right) and _HAS_WIDE.search(tail))
    return "" if unspaced else " "


def unwrap(span: str) -> str:
    """The lines as one, with no space inside Chinese or after a hyphen."""
    lines = [line.strip() for line in span.splitlines()]
    joined = lines[:1]
    for left, right in pairwise(lines):
        is_tight = _BROKEN_WORD.search(left[-2:]) or _STARTS_WIDE.match(right)
        joined.append(right if is_tight else _gap(left, right) + right)
    return "".join(joined)
