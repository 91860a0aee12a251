"""Which codes of one side have no counterpart on the other."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from aligner.filtering.evidence import Marks, Span


class Code(NamedTuple):
    key: str  # the same for two spellings of one code
    span: Span
    is_firm: bool  # False where it may be ordinary text, which a translator is free to change


def lacking(ours: Sequence[Code], theirs: Sequence[Code]) -> list[Code]:
    """Those of ours that theirs lack, one for one."""
    waiting = Counter(code.key for code in theirs)
    left = []
    for code in ours:
        waiting[code.key] -= 1
        if waiting[code.key] < 0:
            left.append(code)
    return left


def disagreement(source: Sequence[Code], target: Sequence[Code]) -> Marks | None:
    """The codes without a counterpart, if one of them is firm."""
    ours, theirs = lacking(source, target), lacking(target, source)
    return marks(ours, theirs) if any(code.is_firm for code in ours + theirs) else None


def marks(source: Sequence[Code], target: Sequence[Code]) -> Marks:
    return [code.span for code in source], [code.span for code in target]
