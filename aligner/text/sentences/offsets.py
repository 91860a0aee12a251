"""Where a repaired paragraph's sentences stand in the text that the caller gave."""

from bisect import bisect_right
from itertools import accumulate, pairwise

from rapidfuzz.distance import Indel

from aligner.text.sentences.splitting import Span


def spans_before_repair(spans: list[Span], repaired: str, original: str) -> list[Span]:
    """They cover all of the original but its white space, so what repair removed goes with a sentence."""
    if repaired == original:
        return spans
    visible = [index for index, char in enumerate(original) if not char.isspace()]
    ends = list(accumulate(len("".join(repaired[start:end].split())) for start, end in spans))[:-1]
    bare = "".join(repaired.split())
    if len(bare) != len(visible):
        kept = Indel.opcodes(bare, "".join(original.split())).as_matching_blocks()
        starts = [each.a for each in kept]
        found = [kept[max(bisect_right(starts, end) - 1, 0)] for end in ends]
        ends = [max(each.b + min(end - each.a, each.size), 1) for each, end in zip(found, ends, strict=True)]
    last = len(visible) - 1
    return [
        (visible[min(start, last)], visible[min(end - 1, last)] + 1)
        for start, end in pairwise([0, *ends, last + 1])
    ]
