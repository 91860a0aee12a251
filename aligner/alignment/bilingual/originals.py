"""Lines of the original that a translator kept beside their translation."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from aligner.alignment.bilingual.languages import CONVINCING, log_odds
from aligner.alignment.document import Document
from aligner.links import Link, alone


def kept_originals(documents: Sequence[Document], links: Sequence[Link]) -> list[Link]:
    """A one-sided link for each copy that has displaced its translation in these links."""
    if not all(document.places for document in documents):
        return []
    return [alone(index, side) for side in (0, 1) for index in _kept(documents, links, side)]


def _kept(documents: Sequence[Document], links: Sequence[Link], side: int) -> Iterator[int]:
    own, other = documents[side], documents[1 - side]
    langs = other.language.canonical, own.language.canonical
    if langs[0] == langs[1]:
        return
    originals = set(other.sentences)
    copies = {
        index
        for link in links
        for index in link[side]
        if own.sentences[index] in originals and log_odds(own.sentences[index], langs) >= CONVINCING
    }
    paragraphs = list(accumulate(own.starts_paragraph))
    # A displaced translation has no counterpart, or shares the copy's link.
    displaced = {
        paragraphs[index]
        for link in (links if copies else ())
        if not link[1 - side] or not copies.isdisjoint(link[side])
        for index in link[side]
        if index not in copies and log_odds(own.sentences[index], langs) <= -CONVINCING
    }
    for index in sorted(copies):
        if not displaced.isdisjoint(range(paragraphs[index] - 1, paragraphs[index] + 2)):
            yield index
