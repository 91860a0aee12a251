"""Which pairs of a corpus are labelled good, and which bad."""

from collections.abc import Sequence

from aligner.errors import InputError
from aligner.formats import Record
from aligner.formats.marks import BOOLEANS

_LABELS = BOOLEANS | {"good": True, "bad": False}
_NOT_LABELS = ("id", "accepted", "score")


def label_column(sample: Sequence[Record]) -> str | None:
    """`label`; else the first column beside the two texts, if it mostly holds labels."""
    if _are_labels([record.pair.source.strip() for record in sample]):
        raise InputError("the source column holds labels; name the two columns of text with --columns")
    names = dict.fromkeys(name for record in sample for name in record.fields)
    if "label" in names:
        return "label"
    third = next((name for name in names if name not in _NOT_LABELS), None)
    return third if third and _are_labels([record.field(third) for record in sample]) else None


def label_of(record: Record, column: str, number: int) -> bool | None:
    text = record.field(column)
    if text is not None and text.lower() not in _LABELS:
        raise InputError(f"pair {number} is labelled {text[:40]!r}; use good/bad, 1/0, true/false or yes/no")
    return None if text is None else _LABELS[text.lower()]


def _are_labels(cells: Sequence[str | None]) -> bool:
    filled = [cell.lower() for cell in cells if cell]
    return 2 * sum(cell in _LABELS for cell in filled) > len(filled)
