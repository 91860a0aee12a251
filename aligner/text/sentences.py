"""Running text into sentences, and sentences back into text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import sentencex

from aligner.text.languages import UNDETERMINED, base_language
from aligner.text.measures import CLOSING_BRACKETS, HAN, KANA, QUOTES
from aligner.text.paragraphs import paragraph_spans

# sentencex takes quadratic time on unspaced text, so it sees a window at a time.
_WINDOW, _LOOKAHEAD = 1500, 300

_APOSTROPHE = re.compile(r"(?<=[A-Za-zÀ-ɏ])['’](?=[A-Za-zÀ-ɏ])")
_BLANKED = re.compile(rf"[{QUOTES}\s\ud800-\udfff]")
_CLOSING = re.compile(rf"(?:[”’」』〞〟﹂﹄{re.escape(CLOSING_BRACKETS)}]|[{QUOTES}]+(?!\S)|\s[»›](?!\w))*")
_RUNS_ON = re.compile(r"\s*(?:[,;:，；：、]|と(?![てこきもにりっうなん])|って)")
_NEXT_LETTER = re.compile(r"[\s—–-]*(\w)")
_WORD = re.compile(r"[^\W_]")
_LABEL = re.compile(r"\W*(?:\d{1,3}(?:\.\d{1,3})*|[IVX]{1,5}|[a-z])[.．]")
_GERMAN_ORDINAL = re.compile(
    r"(?i)\b(?:[aiv]m|vom|zu[mr]|beim|de[mnrs]|die|das|[ms]?eine?[mnrs]?) \d{1,3}\.$"
)

_UNSPACED = f"[{HAN}{KANA}\u3001-\u303f\uff01-\uff65]"
_NEUTRAL = f"[{QUOTES}…—]{{0,6}}"
_HAS_UNSPACED = re.compile(_UNSPACED)
_ENDS_UNSPACED = re.compile(f"{_UNSPACED}{_NEUTRAL}$")
_STARTS_UNSPACED = re.compile(f"{_NEUTRAL}{_UNSPACED}")
_BROKEN_WORD = re.compile(r"(?:\w[-\u00ad—]|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff])$")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str  # the span from start to end, with its wrapped lines joined
    start: int
    end: int
    starts_paragraph: bool


def split_sentences(text: str, lang: str) -> list[Sentence]:
    """Every character but white space lands in exactly one sentence."""
    language = "en" if lang == UNDETERMINED else base_language(lang)
    sentences = []
    for offset, paragraph_end in paragraph_spans(text):
        paragraph = text[offset:paragraph_end]
        for start, end in pairwise([0, *_boundaries(paragraph, language), len(paragraph)]):
            span = paragraph[start:end].lstrip()
            sentences.append(Sentence(_unwrap(span), offset + end - len(span), offset + end, start == 0))
    return sentences


def join_sentences(sentences: Iterable[str]) -> str:
    """One text, with a space between sentences unless they are Chinese or Japanese. Blanks are skipped."""
    parts = [stripped for sentence in sentences if (stripped := sentence.strip())]
    return "".join([*parts[:1], *(_gap(left, right) + right for left, right in pairwise(parts))])


def _gap(left: str, right: str) -> str:
    tail = left[-20:]
    unspaced = _ENDS_UNSPACED.search(tail) or (_STARTS_UNSPACED.match(right) and _HAS_UNSPACED.search(tail))
    return "" if unspaced else " "


def _unwrap(span: str) -> str:
    lines = [line.strip() for line in span.splitlines()]
    joined = lines[:1]
    for left, right in pairwise(lines):
        is_tight = _BROKEN_WORD.search(left[-2:]) or _STARTS_UNSPACED.match(right)
        joined.append(right if is_tight else _gap(left, right) + right)
    return "".join(joined)


def _boundaries(paragraph: str, language: str) -> Iterator[int]:
    """Where sentences end inside a paragraph, after their closing quotes."""
    # sentencex never splits inside quotes, so it is shown none.
    masked = _BLANKED.sub(" ", _APOSTROPHE.sub("x", paragraph))
    start = counted = straight_quotes = 0
    for stop in _stops(masked, language):
        straight_quotes += paragraph.count('"', counted, stop)
        counted = stop
        # With no space around it, only counting tells whether a straight quote opens or closes.
        end = stop + (straight_quotes % 2 == 1 and paragraph.startswith('"', stop))
        if closing := _CLOSING.match(paragraph, end):
            end = closing.end()
        if start < end < len(paragraph) and _is_boundary(paragraph, start, stop, end, language):
            yield end
            start = end


def _stops(masked: str, language: str) -> Iterator[int]:
    """The position after each mark at which sentencex ends a sentence."""
    start = 0
    while start < len(masked):
        is_last = start + _WINDOW >= len(masked)
        resume = limit = len(masked) if is_last else start + _WINDOW - _LOOKAHEAD
        for found in sentencex.get_sentence_boundaries(language, masked[start : start + _WINDOW]):
            sentence = masked[start + found["start_index"] : start + found["end_index"]].rstrip()
            stop = start + found["start_index"] + len(sentence)
            if sentence and stop <= limit:
                yield stop
                resume = stop
        start = limit if is_last else resume


def _is_boundary(paragraph: str, start: int, stop: int, end: int, language: str) -> bool:
    before = paragraph[max(start, stop - 40) : stop]
    if _LABEL.fullmatch(before) and (start == 0 or before.lstrip()[0].isdigit()):
        return False
    if language == "de" and _GERMAN_ORDINAL.search(before):
        return False
    if not _WORD.search(paragraph, stop, stop + 40) and len(paragraph) - stop <= 40:
        return False  # a trailing emoji or mark
    if end == stop:
        return True
    # A quotation that the sentence goes on from: "Go!" he said.
    following = _NEXT_LETTER.match(paragraph, end, end + 40)
    return not (_RUNS_ON.match(paragraph, end, end + 40) or (following and following[1].islower()))
