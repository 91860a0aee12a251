"""Whether a number has another unit on the other side: 5 mg against 5 g."""

import re

from aligner.filtering.evidence import Marks
from aligner.text.numbers.quantities import Quantity, quantities

_NUMBER = re.compile(r"[\d二两兩三四五六七八九十]")
_MOST_COMPARED = 50


def units_disagree(source: str, target: str) -> Marks | None:
    """A unit that is left out, or that is not known, is no objection."""
    if not (_NUMBER.search(source) or _NUMBER.search(target)) or not (theirs := quantities(target)):
        return None
    ours, theirs = quantities(source)[:_MOST_COMPARED], theirs[:_MOST_COMPARED]
    ours, theirs = _unmatched(ours, theirs), _unmatched(theirs, ours)
    clashes = [(one.span, other.span) for one in ours for other in theirs if one.has_figure_of(other)]
    if not clashes:
        return None
    return sorted({span for span, _ in clashes}), sorted({span for _, span in clashes})


def _unmatched(ours: list[Quantity], theirs: list[Quantity]) -> list[Quantity]:
    """Each of theirs answers for one of ours."""
    waiting, left = list(theirs), []
    for one in ours:
        if same := next(
            (other for other in waiting if one.has_unit_of(other) and one.has_figure_of(other)), None
        ):
            waiting.remove(same)
        else:
            left.append(one)
    return left
