"""Which lines make a paragraph, a heading, a list item or a footnote."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from statistics import median

from aligner.formats.documents.pdf.columns import NARROWEST_COLUMN, columns_of, count_wrapped
from aligner.formats.documents.pdf.lines import BULLET, NUMBER, Line, as_one, is_small, rows_of
from aligner.text.glyphs import SUPERSCRIPT_DIGITS, raised
from aligner.text.languages.scripts import main_script
from aligner.text.measures import UNSPACED, ends_sentence

# A line of a table of contents leads to its page number.
LEADER = re.compile(r"(?<![.…·_])(?:[.…·_] ?){4,}\s*(?:\d{1,4}|[ivx]{1,6})$")
_NOTE_MARK = re.compile(rf"([{SUPERSCRIPT_DIGITS}]+|\d{{1,3}}(?![\d.,%])|[*†‡①-⑳]+)\s*(?=\S)")
_RAISED_NUMBER = re.compile(f"[{SUPERSCRIPT_DIGITS}]+")
_FIRST_WORD = re.compile(rf"[{UNSPACED}]\W?|[^\s{UNSPACED}]+")
_BREAKS_OFF = re.compile(r"(?:[，、]|[^\W\d][-\xad])$")
_TAKES_A_POWER = re.compile(r"(?:\d|\b[A-Za-z]{1,2})$", re.ASCII)  # a figure, or a unit
_FULL = 0.85  # of its column's width: a line that stops in mid-sentence from here on is wrapped


@dataclass
class Paragraph:
    lines: list[Line]
    is_note: bool = False


@dataclass
class _Flow:
    """Paragraphs in the making. A footnote waits for the end of the paragraph that it interrupts."""

    spacing: dict[float, float]  # the usual distance between baselines, by the font's size
    paragraphs: list[Paragraph]  # of the whole document
    _open: Paragraph | None = None
    _margin: float = 0  # on the right of the last line's column

    def add(self, column: list[Line], margin: float) -> None:
        for index, line in enumerate(column):
            if self._open and self._goes_on(self._open.lines, line, is_same_column=index > 0):
                self._open.lines.append(line)
            else:
                self._open = Paragraph([line])
                self.paragraphs.append(self._open)
            self._margin = margin

    def _goes_on(self, lines: list[Line], line: Line, is_same_column: bool) -> bool:
        last = lines[-1]
        is_closed = ends_sentence(last.text.rstrip(SUPERSCRIPT_DIGITS))
        is_full = self._is_full(lines, line, 1 if is_closed else _FULL)
        # A wrapped line may consist of code, which is set a little smaller.
        leeway = 0.15 if is_same_column and is_full and not (is_closed or last.is_bold) else 0.08
        if last.cell != line.cell or abs(last.size - line.size) > leeway * last.size:
            return False
        # A dash in mid-sentence may happen to open a line.
        is_dash = (
            line.text[0] in "-–" and is_full and last.text[-1].isalnum() and not BULLET.match(lines[0].text)
        )
        if (BULLET.match(line.text) and not is_dash) or has_leader(last):
            return False
        usual_step = self.spacing.get(last.size, 1.3 * last.size)
        if is_same_column and line.baseline - last.baseline > 1.2 * usual_step + 1:
            return False
        if last.cell:
            return True
        if NUMBER.match(line.text):
            # In "rose to / 12. Then", the number ends a sentence.
            in_list = is_closed or last.text[-1] in ":：;；" or NUMBER.match(lines[0].text)
            return is_full and not in_list
        if is_closed:
            is_indented = is_same_column and len(lines) > 1 and line.left > last.left + 0.5 * line.size
            return is_full and not is_indented and last.is_bold == line.is_bold
        if last.is_bold != line.is_bold and not is_full:
            return False
        runs_on = (
            line.text[:2].islower() and line.text[0].islower() and not line.text.startswith(("http", "www."))
        )
        is_wrapped = is_full and (runs_on or last.is_bold or not line.is_bold)
        return is_wrapped or (runs_on and last.text[-1] != ":") or bool(_BREAKS_OFF.search(last.text[-2:]))

    def _is_full(self, lines: list[Line], following: Line, share: float) -> bool:
        """Whether the next word would not have fitted on the last line, in this share of its room."""
        last = lines[-1]
        if self._margin - last.left < NARROWEST_COLUMN * last.size:
            return False
        # A quotation or an abstract has a margin of its own.
        neighbours = (*lines[-2:-1], following)
        if last.width > 20 * last.size and any(
            abs(each.right - last.right) < 0.1 * last.size for each in neighbours
        ):
            return not last.is_right_to_left or last.width > _FULL * max(each.width for each in neighbours)
        word = _FIRST_WORD.search(following.text)
        needed = following.width * (len(word[0]) + 1 if word else 0) / len(following.text)
        return last.width + needed > share * (self._margin - last.left)


def has_leader(line: Line) -> bool:
    return bool(LEADER.search(line.text[-200:]))


def paragraphs_of(pages: Sequence[list[Line]], body_size: float) -> list[Paragraph]:
    tables = count()
    columns = [list(columns_of(list(_with_note_labels(lines, body_size)), tables)) for lines in pages]
    spacing = _usual_spacing([column for page in columns for column in page])
    paragraphs: list[Paragraph] = []
    # Where a text stands beside its translation, each goes on in its own column of the next page.
    flows: defaultdict[str | None, _Flow] = defaultdict(lambda: _Flow(spacing, paragraphs))
    usual_margin = median(max(line.right for line in lines) for lines in pages if lines)
    for page in columns:
        parts = [_parted(column, body_size) for column in page]
        notes = [note for _, found in parts for note in found]
        bodies = list(_without_marks([body for body, _ in parts], [mark for mark, _ in notes]))
        scripts = [main_script(" ".join(line.text for line in body)) for body in bodies if len(bodies) == 2]
        for index, body in enumerate(bodies):
            margin = max(line.right for line in body)
            if len(page) == 1 and count_wrapped(body) < 3:  # so few lines do not show where the margin is
                margin = max(margin, usual_margin)
            flows[scripts[index] if len(set(scripts)) == 2 else None].add(body, margin)
        paragraphs += [note for _, note in notes]
    return paragraphs


def _with_note_labels(lines: list[Line], body_size: float) -> Iterator[Line]:
    """A footnote's number may stand apart from its text, as if the two were a table's cells."""
    marks = {mark for line in lines for mark in _RAISED_NUMBER.findall(line.text)}
    foot = max((line.baseline for line in lines if not is_small(line, body_size)), default=0)
    for row in rows_of(lines):
        is_note = len(row) == 2 and row[0].baseline > foot and raised(row[0].text) in marks
        yield from [as_one(row)] if is_note else row


def _usual_spacing(columns: list[list[Line]]) -> dict[float, float]:
    """Measured after lines that surely wrap: wide ones that stop in mid-sentence."""
    steps: defaultdict[float, Counter[int]] = defaultdict(Counter)
    for column in columns:
        widest = max(line.width for line in column)
        for line, following in pairwise(column):
            step = following.baseline - line.baseline
            is_wide = line.width > max(_FULL * widest, NARROWEST_COLUMN * line.size)
            if is_wide and step < 2.6 * line.size and not (ends_sentence(line.text) or has_leader(line)):
                steps[line.size][round(step)] += 1
    return {size: max(counts.most_common(1)[0][0], 1.2 * size) for size, counts in steps.items()}


def _parted(column: list[Line], body_size: float) -> tuple[list[Line], list[tuple[str, Paragraph]]]:
    """The body, and the footnotes with their marks: small lines at the end, from a marked one on."""
    start = len(column)
    while start and is_small(column[start - 1], body_size) and not column[start - 1].cell:
        start -= 1
    body = column[:start]
    notes: list[tuple[str, Paragraph]] = []
    for line in column[start:]:
        if (mark := _NOTE_MARK.match(line.text)) and (not notes or _follows(notes[-1][0], mark[1])):
            notes.append((raised(mark[1]), Paragraph([replace(line, text=line.text[mark.end() :])], True)))
        else:
            (notes[-1][1].lines if notes else body).append(line)
    return body, notes


def _follows(earlier: str, mark: str) -> bool:
    """A wrapped line of a note may begin with any number."""
    return not mark.isdecimal() or raised(str(int(mark) - 1)) == earlier


def _without_marks(columns: list[list[Line]], marks: list[str]) -> Iterator[list[Line]]:
    """Each footnote's mark goes from the text once: after a word or a stop, if it can, so that m² stays."""
    for mark in marks:
        alone = rf"(?<![{SUPERSCRIPT_DIGITS}]){re.escape(mark)}(?![{SUPERSCRIPT_DIGITS}])"
        places = [
            (not _TAKES_A_POWER.search(line.text[: found.start()]), number, row, found.span())
            for number, column in enumerate(columns)
            for row, line in enumerate(column)
            for found in re.finditer(alone, line.text)
            if found.start()
        ]
        if places:
            _, number, row, (start, end) = max(places)
            line = columns[number][row]
            columns[number][row] = replace(line, text=line.text[:start].rstrip() + line.text[end:])
    return filter(None, columns)
