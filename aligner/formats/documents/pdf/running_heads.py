"""Running heads, footers and page numbers, which would land inside sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from aligner.formats.documents.pdf.lines import Line, Page, is_small, rows_of
from aligner.text.measures import ends_sentence

_DIGITS = re.compile(r"\d{1,6}")
_NO_LETTERS = re.compile(r"[\W\d_]+")
_PAGE_NUMBER = re.compile(
    r"(?i)\W*(?:(?:page|seite|p[aá]gina|p\.|стр\.|第)?\s*\d{1,4}\s*[页頁]?"
    r"(?:\W*(?:/|of|von|de|sur|di|из|共)\s*\d{1,4}\s*[页頁]?)?|(?-i:[ivx]{1,6}))\W*"
)
_TIME_OF_PRINTING = re.compile(r"\d{1,4}[./-]\d\d?[./-]\d{1,4},? \D{0,3}\d\d?:\d\d(?:\s[AP]M)?")
_MARGIN, _OUTER_MARGIN, _EDGE = 0.16, 0.08, 0.05  # of the page's height
_MOST_ROWS = 4  # at the top, and at the bottom
_SET_APART = 1.7  # ems between baselines
_NEARBY_PAGES = 4
_TITLE_SIZE = 1.3  # times the size of the body

# What a line has in common with its repetitions: its place, its letters, its numbers, and its page number's
# distance from the true one.
_Key = tuple[int, str, tuple[int, ...], int | None]


def without_running_heads(pages: Sequence[Page], body_size: float) -> list[list[Line]]:
    repeated = _repeated(pages)
    rows = [rows_of(page.lines) for page in pages]
    # A head that names each page's section never repeats, but it stands where the others' heads do.
    places = Counter(place for lines in repeated for place in {_place(line) for line in lines})
    copies = Counter(line.text for lines in repeated for line in lines)

    def is_running(number: int, row: list[Line]) -> bool:
        height, line = pages[number].height, max(row, key=lambda line: len(line.text))
        depth = min(line.baseline, height - line.baseline) / height
        if line.size > _TITLE_SIZE * body_size:  # a title, which several slides in a row may share
            return depth < _MARGIN and copies[line.text] > max(2, 0.8 * len(pages))
        if depth < _EDGE and len(row) == 2 and any(map(_is_stamp, row)):
            return True  # what a browser prints beside the title or the address, even on an only page
        if len(row) == 1 and _PAGE_NUMBER.fullmatch(line.text):
            return depth < _MARGIN or line in repeated[number]
        is_repeated = not repeated[number].isdisjoint(row)
        if depth < _OUTER_MARGIN:
            return is_repeated or (len(row) <= 3 and 2 * places[_place(line)] > len(pages))
        return is_repeated and (
            is_small(line, body_size) or (depth < _MARGIN and not ends_sentence(line.text))
        )

    bodies = []
    for number, left in enumerate(rows):
        for _ in ("bottom", "top"):
            left = left[::-1]
            running = next(
                (n for n, row in enumerate(left[:_MOST_ROWS]) if not is_running(number, row)), _MOST_ROWS
            )
            while running and not _are_set_apart(left, running):
                running -= 1
            left = left[running:]
        bodies.append(_without_side_notes([line for row in left for line in row], repeated[number]))
    return bodies


def _is_stamp(line: Line) -> bool:
    return bool(
        _TIME_OF_PRINTING.fullmatch(line.text) or ("/" in line.text and _PAGE_NUMBER.fullmatch(line.text))
    )


def _place(line: Line) -> int:
    return round(line.baseline / 3)


def _repeated(pages: Sequence[Page]) -> list[set[Line]]:
    """Each page's lines that pages near it have too: in the same place, and the same but for its number."""
    holders: defaultdict[_Key, set[int]] = defaultdict(set)
    keys = [[(line, key) for line in page.lines for key in _keys(line, n)] for n, page in enumerate(pages)]
    for number, page_keys in enumerate(keys):
        for _, key in page_keys:
            holders[key].add(number)
    return [
        {
            line
            for line, key in page_keys
            if len(holders[key]) > 1
            and len(holders[key].intersection(range(number - _NEARBY_PAGES, number + _NEARBY_PAGES + 1))) > 1
        }
        for number, page_keys in enumerate(keys)
    ]


def _keys(line: Line, page: int) -> Iterator[_Key]:
    letters, numbers = _NO_LETTERS.sub("", line.text), [int(each) for each in _DIGITS.findall(line.text)]
    yield _place(line), letters, tuple(numbers), None
    for index in {0, len(numbers) - 2, len(numbers) - 1}.intersection(range(len(numbers))):
        yield _place(line), letters, (*numbers[:index], *numbers[index + 1 :]), numbers[index] - page


def _are_set_apart(rows: list[list[Line]], count: int) -> bool:
    """Whether the first rows stand clear of the next. A page number need not."""
    if count >= len(rows):
        return True
    last, body = rows[count - 1][0], rows[count][0]
    return abs(last.baseline - body.baseline) > _SET_APART * min(last.size, body.size) or (
        len(rows[count - 1]) == 1 and bool(_PAGE_NUMBER.fullmatch(last.text))
    )


def _without_side_notes(lines: list[Line], repeated: set[Line]) -> list[Line]:
    """A page number or a thumb tab may stand beside the text, and so may the numbers of its lines."""
    body = [line for line in lines if line not in repeated and not line.text.isdecimal()]
    if not body:
        return lines
    left, right = min(line.left for line in body), max(line.right for line in body)
    beside = {line for line in lines if line.right < left or line.left > right}
    numbers = [
        int(line.text) for line in lines if line in beside and line.text.isdecimal() and line.right < left
    ]
    count_lines = len(numbers) > 9 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
    unwanted = beside if count_lines else beside & repeated if len(beside) <= 2 else set()
    return [line for line in lines if line not in unwanted]
