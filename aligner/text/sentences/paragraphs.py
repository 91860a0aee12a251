"""Paragraphs: which line breaks end one, and which only wrap a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from aligner.text.measures import HAN, HANGUL, KANA, SENTENCE_ENDS, count_in_runs, ends_sentence

_WIDE_RUNS = re.compile(f"[{HAN}{KANA}{HANGUL}\u3000-\u303f\uff01-\uff60]+")
_SENTENCE_END = re.compile(f"[{SENTENCE_ENDS}]")
_LIST_ITEM = re.compile(
    r"[•·▪◦●■*-]\s|#+\s|\(?(?:\d{1,2}|[a-z])[.)]\s|[（(]?[\d一二三四五六七八九十]{1,2}[、）]"
)
_TITLE_AT_END = re.compile(r"\b(?:Mrs?|Ms|Dr|Prof|St|[A-Z])\.$")

_NARROWEST, _USUAL_NARROWEST, _WIDEST = 16, 40, 200  # columns at which prose is wrapped
_FULL = 0.75  # of the wrapping width; proportional fonts leave the right edge ragged


@dataclass(frozen=True, slots=True)
class _Line:
    text: str  # stripped
    start: int
    indent: int
    width: int

    @property
    def is_open(self) -> bool:
        return not ends_sentence(self.text) or bool(_TITLE_AT_END.search(self.text[-6:]))


def paragraph_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each paragraph, heading or list item, without the space around it."""
    blocks = [list(lines) for filled, lines in groupby(_lines(text), lambda line: bool(line.text)) if filled]
    document_width = _wrapping_width([line for block in blocks for line in block])
    for block in blocks:
        width = _wrapping_width(block) or document_width
        is_prose = _is_prose(block)
        start = block[0].start
        for line, following in pairwise(block):
            if not _wraps(line, following, width, is_prose):
                yield start, line.start + len(line.text)
                start = following.start
        yield start, block[-1].start + len(block[-1].text)


def _lines(text: str) -> Iterator[_Line]:
    offset = 0
    for raw in text.splitlines(keepends=True):
        stripped, indent = raw.strip(), len(raw) - len(raw.lstrip())
        yield _Line(stripped, offset + indent, indent, len(stripped) + count_in_runs(_WIDE_RUNS, stripped))
        offset += len(raw)


def _is_prose(lines: list[_Line]) -> bool:
    """Lists, titles and lyrics have many lines and hardly a full stop."""
    return 12 * sum(bool(_SENTENCE_END.search(line.text)) for line in lines) >= len(lines)


def _wrapping_width(lines: list[_Line]) -> int | None:
    """In wrapped prose the longest lines are alike in length, and most stop in mid-sentence."""
    if len(lines) < 2 or not _is_prose(lines):
        return None
    width = sorted(line.width for line in lines)[len(lines) * 9 // 10]
    full = [line for line in lines[:-1] if line.width >= _FULL * width]
    cut = sum(line.is_open for line in full)
    needed = 1 if width >= _USUAL_NARROWEST else 2
    is_wrapped = cut >= needed and 2 * cut >= len(full) and 4 * len(full) >= len(lines)
    return width if is_wrapped and _NARROWEST <= width <= _WIDEST else None


def _wraps(line: _Line, following: _Line, width: int | None, is_prose: bool) -> bool:
    is_full = width is not None and _is_full(line, following, width)
    if _LIST_ITEM.match(following.text):
        # "... rose to / 12. Then" is no list; an item follows a colon, a full stop or another item.
        in_list = not line.is_open or line.text[-1] in ":：;；" or _LIST_ITEM.match(line.text)
        return is_full and not in_list
    if not line.is_open:
        return is_full and following.indent <= line.indent
    runs_on = following.text[0].islower() and following.text[:2].islower()  # "iPhone" may open a line
    return is_full or (is_prose and (runs_on or line.text[-1] in "，、"))


def _is_full(line: _Line, following: _Line, width: int) -> bool:
    """Whether the next word would hardly have fitted on the line."""
    next_word = following.text.split(maxsplit=1)[0]
    needed = 2 if _WIDE_RUNS.search(next_word) else 1 + len(next_word)
    return (_FULL if line.is_open else 0.95) * width < line.width + needed and line.width <= 1.5 * width
