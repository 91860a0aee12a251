"""A page's lines of text, from its glyphs."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, TypeVar
from unicodedata import category, normalize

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
_SAME_ROW, _SAME_RUN = 0.45, 0.6  # between baselines
_RAISED, _LOWERED = 0.15, -0.05  # above the line's baseline
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc]+")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_STRETCH = re.compile(f"(?<=\\S)[\u0640{UNKNOWN}]+(?=\\w)")  # strokes that justify a line of Arabic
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
        return _runs_leftward(self.text)

    def joined(self, following: "Line") -> "Line":
        main = max(self, following, key=lambda line: len(line.text))
        texts = (following.text, self.text) if main.is_right_to_left else (self.text, following.text)
        return replace(main, text=" ".join(texts), left=self.left, right=max(self.right, following.right))


Placed = TypeVar("Placed", Glyph, Line)


@dataclass(frozen=True)
class Page:
    lines: list[Line]
    height: float
    has_picture: bool


def lines_of(glyphs: Iterable[Glyph]) -> list[Line]:
    """From the top down. A file may draw the parts of a line in any order, such as font by font."""
    runs: defaultdict[Glyph, list[Glyph]] = defaultdict(list)
    for run in _runs(glyphs):
        runs[_main(run)] += run
    lines: list[Line] = []
    for row in rows_of(runs):
        along = _with_marks(sorted((glyph for main in row for glyph in runs[main]), key=attrgetter("left")))
        for index, part in enumerate(map(_line, _between_gaps(along))):
            is_near = index and part.left - lines[-1].right < _LABEL_GAP * part.size
            if is_near and _labels(lines[-1].text, part.text):
                lines[-1] = lines[-1].joined(part)
            else:
                lines.append(part)
    return lines


def rows_of(lines: Iterable[Placed]) -> list[list[Placed]]:
    """Lines that stand side by side: from the top down, and each row from the left."""
    rows: list[list[Placed]] = []
    for line in sorted(lines, key=lambda line: line.baseline):
        if not rows or line.baseline - rows[-1][0].baseline > _SAME_ROW * max(line.size, rows[-1][0].size):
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


def is_small(line: Line, body_size: float) -> bool:
    return line.size < 0.95 * body_size


def _runs_leftward(text: str) -> bool:
    return 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(text)


def _labels(text: str, following: str) -> bool:
    """Whether the text is only the bullet or the number of what follows it."""
    is_label = BULLET.fullmatch(f"{text} ") or NUMBER.fullmatch(text) or not text.strip(SUPERSCRIPT_DIGITS)
    return bool(is_label) and any(map(str.isalpha, following[:12]))


def _runs(glyphs: Iterable[Glyph]) -> Iterator[list[Glyph]]:
    """Glyphs that are drawn one after the other along a line. This keeps a raised one with its line."""
    run: list[Glyph] = []
    for glyph in glyphs:
        if run:
            last = run[-1]
            size = max(last.size, glyph.size)
            if (
                abs(glyph.baseline - last.baseline) > _SAME_RUN * size
                or abs(glyph.left - last.right) > _CELL_GAP * size
            ):
                yield run
                run = []
        run.append(glyph)
    if run:
        yield run


def _main(run: list[Glyph]) -> Glyph:
    """One in the run's usual size, and so on its baseline."""
    return sorted(run, key=attrgetter("size"))[len(run) * 3 // 4]


def _with_marks(row: list[Glyph]) -> list[Glyph]:
    """A vowel sign or an accent has no width of its own, and goes with the letter that it stands on."""
    marks = [glyph for glyph in row if glyph.text >= "\u0300" and category(glyph.text[0]) == "Mn"]
    if not marks or not (letters := [glyph for glyph in row if glyph not in marks]):
        return row
    for mark in marks:
        # It is drawn from the letter's right edge, or from its left in a script that runs leftward.
        inside = mark.left + (0.1 if _RIGHT_TO_LEFT.match(mark.text) else -0.1) * mark.size
        index = max(bisect(letters, inside, key=attrgetter("left")) - 1, 0)
        letters[index] = letters[index]._replace(text=letters[index].text + mark.text)
    return letters


def _between_gaps(row: list[Glyph]) -> Iterator[list[Glyph]]:
    """Stretches with no wide gap. A space or two between words bridge one, however they are stretched."""
    part: list[Glyph] = []
    spaces: list[Glyph] = []
    for glyph in row:
        if glyph.text.isspace():
            spaces.append(glyph)
            continue
        if part:
            last = part[-1]
            size = max(last.size, glyph.size)
            is_bridged = 0 < len(spaces) < 3 and glyph.left - spaces[-1].right < _WORD_GAP * size
            if glyph.text == last.text and glyph.left - last.left < 0.3 * (last.right - last.left):
                continue  # printed twice, to look bold
            if glyph.left - last.right > _CELL_GAP * size and not is_bridged:
                yield part
                part = []
            elif spaces:
                part.append(spaces[-1]._replace(text=" "))
        spaces.clear()
        part.append(glyph)
    if part:
        yield part


def _line(run: list[Glyph]) -> Line:
    is_reversed = _runs_leftward("".join(glyph.text for glyph in run).replace(UNKNOWN, ""))
    main = _main(run)

    def script(glyph: Glyph) -> Callable[[str], str]:
        rise = (main.baseline - glyph.baseline) / main.size if glyph.size < 0.9 * main.size else 0
        return raised if rise > _RAISED else lowered if rise < _LOWERED else str

    parts, pen, last = [], run[0].left, " "
    for written, group in groupby(run, script):
        texts = []
        for glyph in group:
            if glyph.left - pen > _WORD_GAP * main.size and " " not in (last, glyph.text):
                texts.append(" ")
            texts.append(glyph.text[::-1] if is_reversed else glyph.text)
            pen, last = glyph.right, glyph.text
        parts.append(written("".join(texts)))
    text = "".join(parts)
    if is_reversed:
        text = _LEFT_TO_RIGHT_RUN.sub(lambda found: found[0][::-1], text[::-1])
        text = _STRETCH.sub("", text)
    return Line(
        _PRESENTATION_FORMS.sub(lambda found: normalize("NFKC", found[0]), text),
        run[0].left,
        max(pen, main.right),
        main.baseline,
        round(main.size, 1),
        main.is_bold and all(glyph.is_bold for glyph in run if glyph.text.isalpha()),
    )
