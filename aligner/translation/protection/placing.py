"""Putting a segment's codes into a translation that was made without them.

A memory's translation has no codes. Nor is a model shown those of formatting: between two placeholders, it
copies words and does not translate them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter

import regex
from rapidfuzz.fuzz import partial_ratio_alignment

from aligner.formats.documents.blocks import Code, spliced
from aligner.text.measures import SENTENCE_ENDS, UNSPACED
from aligner.translation.protection.spans import VARIABLE, located_codes, without_codes

Stretch = tuple[int, int]

_TAKEN = "\0"
_WORD = regex.compile(rf"(?V1)[{UNSPACED}]|[[\w\p{{S}}]--[{UNSPACED}]]+")
_LAST_WORD = regex.compile(rf"(?rV1)(?:[{UNSPACED}]{{1,3}}|[\w--[{UNSPACED}]]+)[,;:，；：]?")
_PAUSE = regex.compile(r"\s*(?:[,:;](?!\d)|[，：；()（）“”„«»「」\"]|\s[-–—]\s)\s*")
_PUNCTUATION = regex.compile(r"\p{P}*")
_CLOSING, _EMPTY, _OPENING = range(3)  # the order of codes at one position
_LEAST_LIKENESS = 70
_LONGEST_GLOSSED = 100  # characters; proportion places a longer phrase well enough


@dataclass
class _Marked:
    """A pair of codes or a single one, and the stretch of the bare segment that it belongs to."""

    start: int
    end: int
    opening: Code | None = None
    closing: Code | None = None  # on its own, it may also be a mark that follows a word, such as a note's
    inner: list["_Marked"] = field(default_factory=list)

    @property
    def is_mark(self) -> bool:
        return self.start == self.end or bool(self.closing and not self.closing.depth)


def with_codes(segment: str, target: str, glosses: Mapping[str, str] | None = None) -> str:
    """`target` translates the segment, with or without codes. `glosses` translate its `marked_phrases`."""
    if not VARIABLE.search(segment):
        return target
    placing = _Placing(without_codes(segment), without_codes(target), glosses or {})
    kept = {code: start for start, code in located_codes(target)}
    placing.place_seen([(start, code) for start, code in located_codes(segment) if code.text], kept)
    placing.place(_tree(segment).inner, 0, len(placing.target))
    return placing.result()


def marked_phrases(segment: str) -> list[str]:
    """The words whose own translations show where the codes belong."""
    source, waiting = without_codes(segment), _tree(segment).inner
    phrases = []
    for marked in waiting:
        waiting += marked.inner
        phrases.append(source[marked.start : marked.end].strip())
    return [phrase for phrase in phrases if len(phrase) <= _LONGEST_GLOSSED and any(map(str.isalpha, phrase))]


def _tree(segment: str) -> _Marked:
    """A code whose partner is in another segment reaches to this one's start or end."""
    source = without_codes(segment)
    opened = [_Marked(0, len(source))]
    for position, code in _with_marks_attached(segment):
        if code.depth > 0:
            opened[-1].inner.append(marked := _Marked(position, len(source), code))
            opened.append(marked)
        elif code.depth < 0 and opened[1:]:
            marked = opened.pop()
            marked.end, marked.closing = position, code
        elif code.depth < 0:
            opened[0].inner = [_Marked(0, position, None, code, opened[0].inner)]
        elif not code.text:
            word = _LAST_WORD.match(source, 0, position)
            opened[-1].inner.append(_Marked(word.start() if word else position, position, None, code))
    return opened[0]


def _with_marks_attached(segment: str) -> list[tuple[int, Code]]:
    """Marks that touch a pair from outside go where it goes, as the ends of a link's field must."""
    codes: list[tuple[int, Code]] = []
    for position, code in located_codes(segment):
        while codes and codes[-1][0] == position and not (last := codes[-1][1]).text and not code.text:
            if (last.depth, code.depth) not in ((0, 1), (-1, 0)):
                break
            code = Code(codes.pop()[1].raw + code.raw, last.depth + code.depth)
        codes.append((position, code))
    return codes


@dataclass
class _Placing:
    source: str
    target: str
    glosses: Mapping[str, str]
    _seen: list[tuple[int, int, str]] = field(default_factory=list)
    _marks: list[tuple[int, int, str]] = field(default_factory=list)  # position, rank and raw form

    def place_seen(self, codes: list[tuple[int, Code]], kept: Mapping[Code, int]) -> None:
        """Codes that a reader sees replace their own text. Where that is lacking, they come last."""
        free = self.target
        for position, code in codes:
            if code in kept:
                stretch = kept[code], kept[code] + len(code.text)
            elif found := self._verbatim(code.text, free, position):
                stretch = found
            else:
                stretch = len(self.target) + 1, len(self.target) + 1 + len(code.text)
                self.target += f" {code.text}"
            free = _taken(free, *stretch)
            self._seen.append((*stretch, code.raw))

    def place(self, siblings: list[_Marked], start: int, end: int) -> None:
        """Each pair lies inside the one around it, and apart from those beside it."""
        window = free = _TAKEN * start + self.target[start:end]
        for marked in siblings:
            first, last = self._stretch(marked, window if marked.is_mark else free)
            first = last if marked.is_mark else first if marked.opening else start
            last = last if marked.closing else end
            free = _taken(free, first, last)
            if marked.opening:
                self._add(first, _EMPTY if first == last else _OPENING, marked.opening)
            self.place(marked.inner, first, last)
            if marked.closing:
                self._add(last, _EMPTY if first == last else _CLOSING, marked.closing)

    def _add(self, position: int, rank: int, code: Code) -> None:
        for start, end, _ in self._seen:
            if start < position < end:
                position = start if rank == _OPENING else end
        self._marks.append((position, rank, code.raw))

    def result(self) -> str:
        marks = ((position, position, raw) for position, _, raw in sorted(self._marks, key=itemgetter(0, 1)))
        return spliced(self.target, [*self._seen, *marks])

    def _stretch(self, marked: _Marked, free: str) -> Stretch:
        """Between the same punctuation, else at the same words or their gloss, else by proportion."""
        phrase = self.source[marked.start : marked.end].strip()
        gloss = self.glosses.get(phrase, "").strip(f" -{SENTENCE_ENDS}")
        clauses = self._same_clauses(marked)
        if clauses and clauses[1] <= len(free) and _TAKEN not in free[slice(*clauses)]:
            return clauses
        start, end = (
            self._verbatim(gloss, free, marked.start)
            or self._verbatim(phrase, free, marked.start)
            or _likest(gloss, free)
            or _whole_words(free, self._scaled(marked.start), self._scaled(marked.end))
        )
        if phrase and not phrase[-1].isalnum() and (punctuation := _PUNCTUATION.match(free, end)):
            end = min(punctuation.end(), end + 1) if free[end - 1 : end].isalnum() else end
        return start, end

    def _same_clauses(self, marked: _Marked) -> Stretch | None:
        places = self._matching_places
        start, end = places.get(marked.end if marked.is_mark else marked.start), places.get(marked.end)
        return None if start is None or end is None or start > end else (start, end)

    @cached_property
    def _matching_places(self) -> dict[int, int]:
        """The target's place for the source's: at their ends, and at pauses of which both have as many."""
        ours, theirs = list(_PAUSE.finditer(self.source)), list(_PAUSE.finditer(self.target))
        places = {len(self.source.rstrip(SENTENCE_ENDS)): len(self.target.rstrip(SENTENCE_ENDS))}
        for our, their in zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ():
            places[our.start() + len(our[0].rstrip())] = their.start() + len(their[0].rstrip())
            places |= {our.start(): their.start(), our.end(): their.end()}
        return places | {0: 0, len(self.source): len(self.target)}

    def _verbatim(self, phrase: str, free: str, position: int) -> Stretch | None:
        """The occurrence that is nearest to where the source has it."""
        whole = rf"(?i)(?<![a-z0-9](?=[a-z0-9])){regex.escape(phrase)}(?!(?<=[a-z0-9])[a-z0-9])"
        spans = (found.span() for found in regex.finditer(whole, free)) if phrase else ()
        return min(spans, key=lambda span: abs(span[0] - self._scaled(position)), default=None)

    def _scaled(self, position: int) -> float:
        return position * len(self.target) / max(len(self.source), 1)


def _taken(text: str, start: int, end: int) -> str:
    return text[:start] + _TAKEN * (end - start) + text[end:]


def _likest(gloss: str, free: str) -> Stretch | None:
    found = partial_ratio_alignment(gloss.lower(), free.lower(), score_cutoff=_LEAST_LIKENESS)
    return _whole_words(free, found.dest_start, found.dest_end) if found and gloss else None


def _whole_words(free: str, start: float, end: float) -> Stretch:
    """The run of words that lie mostly in the stretch, or the one word that is nearest to it."""
    words = [word.span() for word in _WORD.finditer(free)] or [(len(free), len(free))]
    inside = [word for word in words if start <= sum(word) / 2 <= end]
    inside = inside or [min(words, key=lambda word: abs(sum(word) - start - end))]
    return inside[0][0], max(word[1] for word in inside if _TAKEN not in free[inside[0][0] : word[1]])
