"""Telling a row with an optional extra column from one whose text holds an unquoted separator.

Such a separator shifts the cells after it, and would pair the two halves of one sentence.
"""

import re
from collections import Counter
from collections.abc import Sequence

from aligner.formats.corpora.tables.headers import Sides
from aligner.formats.corpora.tables.table import Row, Table, filled, is_label

_ROWS_THAT_MAKE_A_COLUMN = 20
_METADATA = re.compile(r"^(true|false)$|https?://|www\.|\w\.(org|com|net)\b|©|\bCC[- ]?(BY|0)", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.!?…。！？؟।][\"'”’»」』)）\s]*$")
_NOT_LATIN = re.compile(r"[^\W\x00-\u036f\u1e00-\u1eff]")


def usual_width(head: Sequence[Row], table: Table, separator: str) -> int:
    """The number of cells that a row can have without raising suspicion."""
    least = max(table.sides.source, table.sides.target) + 1
    counts = Counter(len(row) for row in head[len(table.top) :] if len(row) >= least and filled(row))
    if separator == ",":  # prose is so full of commas that most rows may be shifted
        common = [width for width, count in counts.items() if count * 5 >= counts.total()]
        return len(table.names) if table.top else min(common, default=least)
    common = [width for width, count in counts.items() if count >= _ROWS_THAT_MAKE_A_COLUMN]
    commonest = max(sorted(counts), key=counts.__getitem__, default=least)
    return max([len(table.names) if table.top else commonest, *common])


def is_shifted(row: Row, sides: Sides) -> bool:
    """For a row that is wider than usual: whether anything behind the pair could be a piece of its text."""
    first, last = sorted((sides.source, sides.target))
    left, right, behind = row[first].strip(), row[last].strip(), row[last + 1 :]
    if right[-1:].isdigit() and re.fullmatch(r"\d+\W?", behind[0]):  # the halves of 1,000
        return True
    texts = [
        text for cell in behind if (text := cell.strip()) and not (is_label(text) or _METADATA.search(text))
    ]
    return not all(_is_remark(text, left, right) for text in texts)


def _is_remark(text: str, left: str, right: str) -> bool:
    """Whether its script or its punctuation sets the text apart from a pair that is whole without it."""
    text_ends, left_ends, right_ends = (
        bool(_SENTENCE_END.search(cell[-20:])) for cell in (text, left, right)
    )
    text_script, left_script, right_script = (bool(_NOT_LATIN.search(cell)) for cell in (text, left, right))
    if left_script == right_script != text_script and text_script:
        return False  # the translation itself has been pushed here
    if left_script == text_script != right_script and left_ends == right_ends:
        return True
    return left_ends and right_ends and not text_ends
