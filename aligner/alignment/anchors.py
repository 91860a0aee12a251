"""Links that the caller has fixed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from operator import index

from aligner.alignment.document import Document
from aligner.errors import InputError
from aligner.links import Link

Anchor = Mapping[str, Sequence[int]] | Sequence[Sequence[int]]


def checked_anchors(given: Iterable[Anchor], source: Document, target: Document) -> list[Link]:
    anchors = list(map(_as_link, given))
    for column, (name, document) in enumerate((("source", source), ("target", target))):
        filled = document.filled
        for sentence, uses in Counter(sentence for anchor in anchors for sentence in anchor[column]).items():
            if sentence not in filled:
                raise InputError(
                    f"an anchor names {name} sentence {sentence}, which is blank or does not exist"
                )
            if uses > 1:
                raise InputError(f"anchors name {name} sentence {sentence} more than once")
    return anchors


def _as_link(anchor: Anchor) -> Link:
    try:
        sides = [anchor[name] for name in Link._fields] if isinstance(anchor, Mapping) else anchor
        link = Link(*(tuple(sorted(map(index, side))) for side in sides))
    except (KeyError, TypeError):
        raise InputError("an anchor is two lists of sentence numbers: source_ids and target_ids") from None
    if not any(link):
        raise InputError("an anchor must name at least one sentence")
    return link
