"""From two sides to links: the main thread of the text first, then passages that were moved."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

import numpy as np

from aligner.alignment.document import Document
from aligner.alignment.pairs import Found
from aligner.alignment.search.band import heaviest_chain
from aligner.alignment.search.candidates import NO_ANCHORS, Shortlist, shortlist
from aligner.alignment.search.decoder import confidences
from aligner.alignment.search.interruptions import rejoined
from aligner.alignment.search.lattice import Lattice
from aligner.alignment.search.paragraphs import has_paragraphs, paragraph_bonus
from aligner.alignment.search.side import Side, Store
from aligner.alignment.structure.bonus import has_structure, structure_bonus
from aligner.arrays import Floats, Ints, around
from aligner.embedding.blas import one_blas_thread
from aligner.links import Link, alone
from aligner.runtime.progress import Progress, silent

# A link out of order needs more to go on: company, or a very close resemblance.
_MOVED_PASSAGE_LINKS = 3
_MOVED_PASSAGE_COSINE = 0.3
_MOVED_SENTENCE_COSINE = 0.6
_MOVED_SENTENCE_TOKENS = 8  # page numbers and rules resemble each other wherever they stand
_CROSSED_LEAD = 0.3
_MAX_ROUNDS = 200
# Where this little of two texts is linked, the links may be chance: texts on one subject share many words.
_SPARSE_SHARE, _SPARSE_MIN_SENTENCES, _SPARSE_CONFIDENCE = 0.35, 10, 0.8
# Links between unrelated chapters of a novel have a mean confidence under 0.3, and a mean cosine under 0.4.
_CHANCE_CONFIDENCE, _CHANCE_COSINE, _CHANCE_REACH = 0.4, 0.4, 5


class Method(Protocol):
    @property
    def name(self) -> str: ...

    def new_store(self) -> Store:
        """An empty store for the vectors that the method reads."""

    def scores(self, candidates: Shortlist, progress: Progress) -> Floats:
        """Each candidate's log-odds."""

    def path(self, lattice: Lattice, scores: Floats, confidence: Floats) -> Ints:
        """The edges to give as the alignment."""


@one_blas_thread()
def search(
    documents: Sequence[Document],
    method: Method,
    store: Store,
    anchors: Sequence[Found] = (),
    progress: Progress = silent,
) -> list[Found]:
    """Every sentence of both sides in exactly one link, in no particular order. The anchors are kept."""
    settled = list(anchors)
    source, target = embedded_sides(documents, store, [anchor.link for anchor in anchors], progress)
    decode = partial(_decode, method)
    first = rejoined(
        decode(source, target, _cuts(anchors, source, target), progress), (source, target), decode
    )
    fresh = [part for each in _beyond_chance(first) for part in _uncrossed(each, source, target)]
    min_confidence = 0.0
    if not anchors and _is_sparse(fresh, source, target):
        min_confidence = _SPARSE_CONFIDENCE
        fresh = _convincing(fresh, source, min_confidence)
    for _ in range(_MAX_ROUNDS):
        settled += fresh
        source, target = _without(source, target, fresh)
        # With anchors, the first round may have been steered past everything.
        fresh = _beyond_chance(decode(source, target)) if fresh or anchors else []
        fresh = _convincing(fresh, source, min_confidence)
        if not fresh:
            break
    left_out = {
        alone(index, column): 1 - each.confidence if all(each.link) else each.confidence
        for each in first
        for column, ids in enumerate(each.link)
        for index in ids
    }
    return settled + [Found(link, left_out[link]) for link in _each_alone(source, target)]


def embedded_sides(
    documents: Sequence[Document], store: Store, links: Sequence[Link] = (), progress: Progress = silent
) -> list[Side]:
    """The sentences that are in none of the `links`. Only those are embedded."""
    taken = [{index for link in links for index in link[column]} for column in (0, 1)]
    both = list(zip(documents, taken, strict=True))
    texts = (text for document, ids in both for index, text in document.filled.items() if index not in ids)
    store.add(texts, progress)
    return [Side.of(document, store, ids) for document, ids in both]


def _beyond_chance(found: Sequence[Found]) -> list[Found]:
    """The two-sided links, without the unsure ones among neighbours that are both unsure and unlike."""
    links = [each for each in found if all(each.link)]
    measures = np.array([(each.confidence, each.cosine) for each in links]).reshape(-1, 2)
    nearby = around(measures, _CHANCE_REACH, _CHANCE_REACH)
    return [
        each
        for each, (confidence, cosine) in zip(links, nearby, strict=True)
        if confidence >= _CHANCE_CONFIDENCE
        or cosine >= _CHANCE_COSINE
        or each.confidence >= _SPARSE_CONFIDENCE
    ]


def _is_sparse(found: Sequence[Found], *sides: Side) -> bool:
    return all(
        len(side) >= _SPARSE_MIN_SENTENCES
        and sum(len(each.link[column]) for each in found) < _SPARSE_SHARE * len(side)
        for column, side in enumerate(sides)
    )


def _each_alone(*sides: Side) -> list[Link]:
    return [alone(index, column) for column, side in enumerate(sides) for index in side.ids.tolist()]


def _decode(
    method: Method, source: Side, target: Side, anchors: Ints = NO_ANCHORS, progress: Progress = silent
) -> list[Found]:
    if not (len(source) and len(target)):
        return [Found(link, 1.0) for link in _each_alone(source, target)]
    candidates = shortlist(source, target, anchors)
    scores = method.scores(candidates, progress) - candidates.copy_cost
    confidence = confidences(candidates.lattice, scores)
    for applies, bonus in ((has_paragraphs, paragraph_bonus), (has_structure, structure_bonus)):
        if applies(candidates):
            scores += bonus(candidates, confidence)
            confidence = confidences(candidates.lattice, scores)
    path = method.path(candidates.lattice, scores, confidence)
    links = candidates.lattice[path].links(source.ids, target.ids)
    return list(map(Found, links, confidence[path].tolist(), candidates.cosine[path].tolist()))


def _without(source: Side, target: Side, found: Sequence[Found]) -> tuple[Side, Side]:
    source, target = (
        side.select(
            np.flatnonzero(~np.isin(side.ids, [index for each in found for index in each.link[column]]))
        )
        for column, side in enumerate((source, target))
    )
    return source, target


def _cuts(anchors: Sequence[Found], source: Side, target: Side) -> Ints:
    """Where the path must pass: at the most anchors that keep the documents' order."""
    points = np.array([list(map(min, each.link)) for each in anchors if all(each.link)], int).reshape(-1, 2)
    points = points[heaviest_chain(points, np.ones(len(points)))]
    return np.column_stack(
        [np.searchsorted(source.ids, points[:, 0]), np.searchsorted(target.ids, points[:, 1])]
    )


def _uncrossed(found: Found, source: Side, target: Side) -> list[Found]:
    """Two sentences that changed places are found as one link of two and two; they are two links."""
    rows, columns = found.link
    if len(rows) == len(columns) == 2:
        cosines = (
            source.vectors[source.ids.searchsorted(rows)] @ target.vectors[target.ids.searchsorted(columns)].T
        )
        if min(cosines[0, 1], cosines[1, 0]) > cosines.diagonal().max() + _CROSSED_LEAD:
            return [found._replace(link=Link((rows[n],), (columns[1 - n],))) for n in (0, 1)]
    return [found]


def _convincing(found: Sequence[Found], source: Side, min_confidence: float) -> list[Found]:
    passages: list[list[Found]] = []
    for each in found:
        if not passages or not _follows(passages[-1][-1].link, each.link):
            passages.append([])
        passages[-1].append(each)

    def convinces(passage: list[Found]) -> bool:
        if np.mean([each.confidence for each in passage]) < min_confidence:
            return False
        cosine = float(np.mean([each.cosine for each in passage]))
        if len(passage) >= _MOVED_PASSAGE_LINKS:
            return cosine >= _MOVED_PASSAGE_COSINE
        rows = source.ids.searchsorted([index for each in passage for index in each.link.source_ids])
        words = sum(len(set(source.store.ids(source.texts[row]))) for row in rows)
        return cosine >= _MOVED_SENTENCE_COSINE and words >= _MOVED_SENTENCE_TOKENS

    return [each for passage in passages if convinces(passage) for each in passage]


def _follows(earlier: Link, later: Link) -> bool:
    """With at most a few untranslated or blank lines between them."""
    return all(after[0] - before[-1] <= 4 for before, after in zip(earlier, later, strict=True))
