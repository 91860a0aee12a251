"""Cutting formatted text into what a translator is shown, and putting its translation back together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import regex

from aligner.formats.documents.blocks import Code, Content, joined, seen, spliced, units_of
from aligner.text.measures import UNSPACED
from aligner.translation.protection.placing import marked_phrases, with_codes
from aligner.translation.protection.spans import MARK, as_string, code_of, restored
from aligner.translation.results import Segment

Unit = str | Code  # a character or a code

# Patterns run on a text's shape, in which each code is one of these characters.
_OPENS, _CLOSES, _UNSEEN, _SEEN = ("\ufdd8", "\ufdd9", "\ufdda", "\ufddb")
_MARKS = _OPENS + _CLOSES + _UNSEEN
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{UNSPACED}]]"
_CUT_WORD = regex.compile(
    rf"(?V1)(?<={_LETTER})(?:(?![{_MARKS}]*{_CLOSES}[{_MARKS}]*{_OPENS})[{_MARKS}]++\p{{Ll}}++)+"
)
# Such as 10⁶ or H₂O. A model would part the code from what gives it its meaning.
_FORMULA = regex.compile(
    rf"(?V1)(?<!{_LETTER})(?:(?:[0-9][0-9.,]{{0,20}}(?<=[0-9])|{_LETTER}{{1,4}})?{_SEEN})++"
    rf"(?:{_LETTER}{{1,4}}(?!{_LETTER}))?"
)
_BREAK = regex.compile(r"[\n\t]")
_CORE = regex.compile(rf"[^\s{_MARKS}•▪◦●■\ue000-\uf8ff](?:.*[^\s{_MARKS}])?", regex.DOTALL)
_SECOND_SPACES = regex.compile(f"(?<= )((?:{MARK.pattern})*) +")


@dataclass(frozen=True, slots=True)
class _Formula(Code):
    units: tuple[Unit, ...] = ()


class Piece:
    """A line of a block, without the codes around all of it."""

    def __init__(self, start: int, end: int, content: Content) -> None:
        self.start, self.end, self._content = start, end, content
        self._coded = _SECOND_SPACES.sub(r"\1", as_string(content))
        self.text = MARK.sub("", self._coded)  # of the codes, it has only those that a reader sees
        self.phrases = marked_phrases(self._coded) if self.text != self._coded else []

    def translated(
        self, translation: str, segments: Sequence[Segment], glosses: Mapping[str, str]
    ) -> Content:
        if translation == self.text:
            return self._content
        if self.text != self._coded:
            sentences = self._sentences(translation, segments)
            placed = [(*span, with_codes(own, translation[slice(*span)], glosses)) for own, span in sentences]
            translation = spliced(translation, placed)
        return restored(self._content, translation)

    def _sentences(self, translation: str, segments: Sequence[Segment]) -> list[tuple[str, tuple[int, int]]]:
        """Each segment with its codes, and where its translation stands."""
        sources = _spans(self.text, [segment.source for segment in segments])
        targets = _spans(translation, [segment.translation for segment in segments])
        if not sources or not targets:
            return [(self._coded, (0, len(translation)))]
        marks: list[list[tuple[int, int, str]]] = [[] for _ in sources]
        number = hidden = 0
        for mark in MARK.finditer(self._coded):
            position, hidden = mark.start() - hidden, hidden + len(mark[0])
            opens = code_of(mark[0]).depth > 0
            # At a sentence's very start, only a code that opens belongs to it.
            while number + 1 < len(sources) and position + opens > sources[number + 1][0]:
                number += 1
            start, end = sources[number]
            place = min(max(position, start), end) - start
            marks[number].append((place, place, mark[0]))
        coded = (spliced(self.text[slice(*span)], own) for span, own in zip(sources, marks, strict=True))
        return list(zip(coded, targets, strict=True))


class Cut:
    """A content's pieces to translate. The gaps around them stay."""

    def __init__(self, content: Content) -> None:
        units = units_of(content)
        has_codes = not all(isinstance(part, str) for part in content)
        self._units = _with_formulas(_with_whole_words(units)) if has_codes else units
        self._shape = _shape(self._units)
        self._partners = _partners(self._shape)
        self.pieces = [piece for start, end in self._lines() for piece in self._piece(start, end)]

    def _lines(self) -> Iterator[tuple[int, int]]:
        """Tabs part a text as line breaks do, and so do the links of a menu."""
        breaks = (place for found in _BREAK.finditer(self._shape) for place in found.span())
        return pairwise(sorted({0, *breaks, *self._menu_links(), len(self._shape)}))

    def _menu_links(self) -> list[int]:
        """Where each link starts and ends, if no word stands outside them."""
        links = [
            (start, end + 1)
            for start, end in self._partners.items()
            if start < end and getattr(self._units[start], "link", None) is not None
        ]
        edges = [0, *chain.from_iterable(sorted(links)), len(self._shape)]
        outside = "".join(self._shape[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        return [] if any(map(str.isalpha, outside)) else edges

    def _piece(self, start: int, end: int) -> Iterator[Piece]:
        """Without the codes at its two ends, but for those whose partners stand among its words."""
        core = _CORE.search(self._shape, start, end)
        if core and any(map(str.isalpha, core[0])):
            inside = range(*core.span())
            outside = chain(range(start, inside.start), range(inside.stop, end))
            needed = [place for place in outside if self._partners.get(place, -1) in inside]
            start, end = min([inside.start, *needed]), max([inside.stop - 1, *needed]) + 1
            yield Piece(start, end, joined(self._units[start:end]))

    def filled(self, translations: Sequence[Content]) -> Content:
        """Takes a translation for each piece."""
        parts: list[Unit] = []
        position = 0
        for piece, translation in zip(self.pieces, translations, strict=True):
            parts += [*self._units[position : piece.start], *translation]
            position = piece.end
        parts += self._units[position:]
        return joined(
            unit for part in parts for unit in (part.units if isinstance(part, _Formula) else [part])
        )


def _spans(text: str, parts: Sequence[str]) -> list[tuple[int, int]]:
    """Where the parts stand, one after the other; nothing if one is not there."""
    spans, end = [], 0
    for part in parts:
        if (start := text.find(part, end)) < 0:
            return []
        spans.append((start, end := start + len(part)))
    return spans


def _shape(units: Sequence[Unit]) -> str:
    return "".join([unit if isinstance(unit, str) else _sign(unit) for unit in units])


def _sign(code: Code) -> str:
    if code.depth:
        return _OPENS if code.depth > 0 else _CLOSES
    return "\n" if "\n" in code.text or "\t" in code.text else _SEEN if code.text else _UNSEEN


def _with_whole_words(units: list[Unit]) -> list[Unit]:
    """Codes inside a word move to its end, as a word's pieces have no translations."""
    for rest in _CUT_WORD.finditer(_shape(units)):
        span = slice(*rest.span())
        units[span] = sorted(units[span], key=lambda unit: isinstance(unit, Code))
    return units


def _with_formulas(units: list[Unit]) -> list[Unit]:
    grouped: list[Unit] = []
    position = 0
    for found in _FORMULA.finditer(_shape(units)):
        own = tuple(units[found.start() : found.end()])
        grouped += [*units[position : found.start()], _Formula("", text=seen(own), units=own)]
        position = found.end()
    return grouped + units[position:]


def _partners(shape: str) -> dict[int, int]:
    opened: list[int] = []
    partners: dict[int, int] = {}
    for found in regex.finditer(f"[{_OPENS}{_CLOSES}]", shape):
        if found[0] == _OPENS:
            opened.append(found.start())
        elif opened:
            partners |= {opened[-1]: found.start(), found.start(): opened.pop()}
    return partners
