"""Which of the links that word vectors gave can stand. The full method aligns the rest again."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from aligner.alignment.pairs import Found
from aligner.arrays import Flags, around

_REACH = 5  # A link is judged together with this many on either side.
_MARGIN = 3  # A weak link takes this many on either side with it.
_MIN_CONFIDENCE = 0.7
# Linked sentences have a cosine of about 0.55 in news, 0.45 in novels and 0.33 from Thai to Korean.
_MIN_PASSAGE_COSINE, _MIN_DOCUMENT_COSINE = 0.25, 0.35
_MIN_UNLINKED_SENTENCES = 3
_MAX_WEAK_SHARE = 0.5


def firm_links(found: Sequence[Found]) -> list[Found]:
    """Of links in reading order. None is firm where words alone say little in the documents' languages."""
    is_linked = np.array([all(each.link) for each in found], np.float32)
    cosine = np.array([each.cosine for each in found]) * is_linked
    confidence = np.array([each.confidence for each in found])
    if cosine.sum() <= _MIN_DOCUMENT_COSINE * is_linked.sum():
        return []
    is_weak = (
        (around(confidence, _REACH, _REACH) < _MIN_CONFIDENCE)
        | (around(cosine - _MIN_PASSAGE_COSINE * is_linked, _REACH, _REACH) < -1e-6)
        | _unlinked_on_both_sides(found)
    )
    is_weak = around(is_weak.astype(np.float32), _MARGIN, _MARGIN) > 0
    if is_weak.mean() > _MAX_WEAK_SHARE:
        return []
    return [each for each, weak in zip(found, is_weak, strict=True) if not weak]


def _unlinked_on_both_sides(found: Sequence[Found]) -> Flags:
    """A translation that shares few words with its source looks just like two unrelated passages."""
    flags = []
    for is_linked, group in groupby(found, lambda each: all(each.link)):
        has_source = [bool(each.link.source_ids) for each in group]
        fewer = min(has_source.count(True), has_source.count(False))
        flags += [not is_linked and fewer >= _MIN_UNLINKED_SENTENCES] * len(has_source)
    return np.array(flags, bool)
