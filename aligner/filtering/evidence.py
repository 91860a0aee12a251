"""The stretches of a pair's texts that explain its verdict."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Side = Literal["source", "target"]
Span = tuple[int, int]
Marks = tuple[list[Span], list[Span]]  # in the source, and in the target
Objections = dict[str, Marks]  # by the code of each rule that objects

SIDES: tuple[Side, Side] = ("source", "target")
UNMATCHED = "unmatched"

_MOST_SPANS = 50  # for each reason and side
_AS_TEXT = re.compile(r"(source|target):(\d{1,9})-(\d{1,9}):(\w+)")


@dataclass(frozen=True, slots=True, order=True)
class Evidence:
    side: Side
    start: int  # in code points
    end: int
    reason: str  # the code of the rule that objects, or `unmatched` for words with no counterpart

    def __str__(self) -> str:
        return f"{self.side}:{self.start}-{self.end}:{self.reason}"


def evidence_of(objections: Objections) -> tuple[Evidence, ...]:
    found = (
        Evidence(side, *span, reason)
        for reason, marks in objections.items()
        for side, spans in zip(SIDES, marks, strict=True)
        for span in spans[:_MOST_SPANS]
    )
    return tuple(sorted(found))


def evidence_as_text(evidence: Iterable[Evidence]) -> str:
    return ",".join(map(str, evidence))


def evidence_from_text(text: str) -> tuple[Evidence, ...]:
    return tuple(
        Evidence(side, int(start), int(end), reason) for side, start, end, reason in _AS_TEXT.findall(text)
    )
