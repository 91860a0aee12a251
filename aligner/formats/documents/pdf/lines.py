"""A page's lines of text, from its glyphs."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby
from typing import NamedTuple
from unicodedata import normalize

from aligner.text.glyphs import SUPERSCRIPT_DIGITS, lowered, raised

UNKNOWN = "\ufffd"  # stands for a glyph whose font does not say which character it is
BULLET = re.compile(
    rf"[•·▪▫◦●○■□◆◇►▶➢➤✓✔❑☐‣⁃\ue000-\uf01f\uf100-\uf8ff\uf0a7\uf0a8\uf0b7\uf0d8\uf0fc\x00{UNKNOWN}](?!{UNKNOWN})\s*"
    r"|[\uf06c-\uf076]\s+(?![=\d])|[–o]\s+(?![a-zà-ÿ\d])|[-*]\s+(?!\d)"
)
NUMBER = re.compile(
    r"(?:\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\d{1,2}(?:\.\d{1,3})+\.?)(?:\s|$)"
    r"|[（(]?[\d一二三四五六七八九十]{1,3}[、）]|\d{1,2}[.．)](?=[\u3400-\u9fff])"
)

# Distances are in ems: multiples of the font's size.
_WORD_GAP, _CELL_GAP, _LABEL_GAP = 0.15, 0.8, 5
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LEFT_TO_RIGHT_RUN = re.compile(r"[A-Za-z\d]+(?:[ .,:/-][A-Za-z\d]+)*")


class Glyph(NamedTuple):
    """Positions are in points, with `baseline` counted down the page."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool


@dataclass(frozen=True, slots=True)
class Line:
    """Text on one baseline with no wide gap in it, so of one column or one cell."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool  # all of it
    cell: tuple[int, int, int] | None = None

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def is_right_to_left(self) -> bool:
        return 2 * len(_RIGHT_TO_LEFT.findall(self.text)) > len(self.text)

    def joined(self, following: "Line", gap: str = " ") -> "Line":
        main = max(self, following, key=lambda line: len(line.text))
        texts = (following.text, self.text) if main.is_right_to_left else (self.text, following.text)
        return replace(main, text=gap.join(texts), left=self.left, right=max(self.right, following.right))


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    height: float
    has_picture: bool


def lines_of(glyphs: Iterable[Glyph]) -> list[Line]:
    """From the top down. A file may draw the parts of a line in any order."""
    lines: list[Line] = []
    for first, *others in rows_of(map(_line, _runs(glyphs))):
        lines.append(first)
        for part in others:
            last = lines[-1]
            gap = (part.left - last.right) / max(last.size, part.size)
            if part.text == last.text and part.left - last.left < _WORD_GAP * last.size:
                continue  # printed twice, to look bold
            if gap < _CELL_GAP or (gap < _LABEL_GAP and _labels(last.text, part.text)):
                lines[-1] = last.joined(part, " " * (gap > _WORD_GAP))
            else:
                lines.append(part)
    return lines


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that stand side by side: from the top down, and each row from the left."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not rows or line.baseline - rows[-1][0].baseline > 0.45 * max(line.size, rows[-1][0].size):
            rows.append([])
        rows[-1].append(line)
    return [sorted(row, key=lambda line: line.left) for row in rows]


def as_one(row: list[Line]) -> Line:
    return reduce(Line.joined, row)


def usual_size(lines: Iterable[Line]) -> float:
    characters: Counter[float] = Counter()
    for line in lines:
        characters[line.size] += len(line.text)
    return max(characters, key=characters.__getitem__, default=0)


def _labels(text: str, following: str) -> bool:
    """Whether the text is only the bullet or the number of what follows it."""
    is_label = BULLET.fullmatch(f"{text} ") or NUMBER.fullmatch(text) or not text.strip(SUPERSCRIPT_DIGITS)
    return bool(is_label) and any(map(str.isalpha, following[:12]))


def _runs(glyphs: Iterable[Glyph]) -> Iterator[list[Glyph]]:
    """The visible glyphs that are drawn one after the other along a line, with the spaces between them."""
    run: list[Glyph] = []
    spaces: list[Glyph] = []
    for glyph in glyphs:
        if glyph.text.isspace():
            spaces.append(glyph._replace(text=" "))
            continue
        if run:
            last = run[-1]
            size = max(last.size, glyph.size)
            reach = _CELL_GAP * size + (0.5 * size if len(spaces) == 2 else 0)  # two spaces end a sentence
            if (
                abs(glyph.baseline - last.baseline) > 0.6 * size
                or not -2 * size < glyph.left - last.right < reach
            ):
                yield run
                run = []
            elif glyph.text == last.text and abs(glyph.left - last.left) < 0.3 * (last.right - last.left):
                continue  # printed twice, to look bold
            elif spaces:
                run.append(spaces[0])
        spaces.clear()
        run.append(glyph)
    if run:
        yield run


def _line(run: list[Glyph]) -> Line:
    is_reversed = 2 * len(_RIGHT_TO_LEFT.findall("".join(glyph.text for glyph in run))) > len(run)
    if is_reversed:
        run.sort(key=lambda glyph: glyph.left)
    main = sorted(run, key=lambda glyph: glyph.size)[len(run) * 3 // 4]

    def script(glyph: Glyph) -> Callable[[str], str]:
        rise = (main.baseline - glyph.baseline) / main.size if glyph.size < 0.9 * main.size else 0
        return raised if rise > 0.15 else lowered if rise < -0.05 else str

    parts, pen, last = [], run[0].left, " "
    for written, group in groupby(run, script):
        letters = []
        for glyph in group:
            if glyph.left - pen > _WORD_GAP * main.size and " " not in (last, glyph.text):
                letters.append(" ")
            letters.append(glyph.text[::-1] if is_reversed else glyph.text)
            pen, last = glyph.right, glyph.text
        parts.append(written("".join(letters)))
    text = "".join(parts)
    if is_reversed:
        text = _LEFT_TO_RIGHT_RUN.sub(lambda found: found[0][::-1], text[::-1])
    return Line(
        _PRESENTATION_FORMS.sub(lambda found: normalize("NFKC", found[0]), text),
        run[0].left,
        max(pen, main.right),
        main.baseline,
        round(main.size, 1),
        main.is_bold and all(glyph.is_bold for glyph in run if glyph.text.isalpha()),
    )
