"""Length proposes m:n links in the band; their sentence vectors narrow those to a shortlist."""

from dataclasses import dataclass
from itertools import product

import numpy as np

from aligner.alignment.search.band import Band, band_around, same_section, similar_chain
from aligner.alignment.search.decoder import posteriors
from aligner.alignment.search.lattice import Lattice, Spans, Step
from aligner.alignment.search.lengths import LengthModel, length_cost
from aligner.alignment.search.side import Side
from aligner.arrays import Flags, Floats, Ints, normalized

NO_ANCHORS = np.zeros((0, 2), int)

# A link may have any shape of up to this many sentences, on both sides together.
_USUAL_SENTENCES = 7
# It may be longer where a few long sentences stand against at least twice as many, and the lengths agree
# closely. That is rare in ordinary documents, so they pay next to nothing for these shapes.
_MOST_LONG_SENTENCES, _MOST_ON_A_SIDE = 3, 12
_MAX_DEVIATION, _MAX_LONG_DEVIATION = 5, 2.5
_SHAPES = np.array(
    [
        (1, 0),
        (0, 1),
        *(
            (m, n)
            for m, n in product(range(1, _MOST_ON_A_SIDE + 1), repeat=2)
            if m + n <= _USUAL_SENTENCES or min(m, n) <= min(_MOST_LONG_SENTENCES, max(m, n) / 2)
        ),
    ],
    np.int8,
)
_MIN_PROBABILITY = 2e-4
_SENTENCES_AT_ONCE = 48


@dataclass(frozen=True)
class Shortlist:
    """Every one-sided link of the band, and the two-sided ones that have a chance."""

    source: Side
    target: Side
    lattice: Lattice
    deviation: Floats
    cosine: Floats
    probability: Floats

    @property
    def length_cost(self) -> Floats:
        return length_cost(self.deviation)

    @property
    def copy_cost(self) -> Floats:
        """Where both sides repeat a line, any copy could be left out: those ways together count as one."""
        ways = [
            np.bincount(side.copy_run)[side.copy_run.take(spans.start, mode="clip")]
            for side, spans in ((self.source, self.lattice.source), (self.target, self.lattice.target))
        ]
        return np.where(self.lattice.two_sided, 0, np.log(np.minimum(*ways), dtype=np.float32))


def shortlist(source: Side, target: Side, anchors: Ints = NO_ANCHORS) -> Shortlist:
    chain = similar_chain(source, target, anchors)
    band = band_around(chain, anchors, len(source), len(target))
    lengths = LengthModel.along(chain, source.lengths, target.lengths)
    lattice = _proposed(band, source, target, lengths, anchors)
    deviation = lengths.deviation(lattice.source.total(source.lengths), lattice.target.total(target.lengths))

    cosine = np.zeros(len(lattice), np.float32)
    cosine[lattice.two_sided] = _cosines(lattice[lattice.two_sided], source, target)
    probability = _rough_probability(lattice, cosine, deviation)
    kept = ~lattice.two_sided | (probability >= _MIN_PROBABILITY)
    return Shortlist(source, target, lattice[kept], deviation[kept], cosine[kept], probability[kept])


def _rough_probability(lattice: Lattice, cosine: Floats, deviation: Floats) -> Floats:
    """The mean of two guesses, so that the shortlist errs on the side of keeping."""
    link = cosine * (7.3 + 2 * lattice.merges) - 0.7 * lattice.merges - 0.6 * length_cost(deviation)
    # The first expects free translation with odd sentences missing; the second, whole passages missing.
    lenient = posteriors(lattice, np.where(lattice.two_sided, link, -1))
    strict = posteriors(lattice, np.where(lattice.two_sided, 2 * link - 2, 0), gap_cost=5)
    return (lenient + strict) / 2


def _proposed(band: Band, source: Side, target: Side, lengths: LengthModel, anchors: Ints) -> Lattice:
    source_cut, target_cut = band.cuts()
    may_link = same_section(source_cut, target_cut, anchors)
    tails, heads = [], []
    for m, n in _SHAPES.tolist():
        head = band.node(source_cut + m, target_cut + n)
        nodes = np.flatnonzero((head >= 0) & (may_link | (m * n == 0)))
        rows, columns = source_cut[nodes], target_cut[nodes]
        possible = _within_one(source.run, rows, m) & _within_one(target.run, columns, n)
        # A single pair of sentences is always considered: translators do add and omit clauses.
        if m + n > 2:
            possible &= _lengths_agree(source, rows, m, target, columns, n, lengths)
        tails.append(nodes[possible].astype(np.int32))
        heads.append(head[tails[-1]].astype(np.int32))
    shape = np.arange(len(_SHAPES), dtype=np.int8).repeat([len(each) for each in tails])
    order = np.argsort(np.concatenate(tails), kind="stable")
    tail, head, shape = np.concatenate(tails)[order], np.concatenate(heads)[order], shape[order]
    step = np.select(
        [shape == 0, shape > 1, np.isin(tail, tails[0])],
        [Step.SKIP_SOURCE, Step.LINK, Step.SKIP_TARGET],
        Step.SKIP_TARGET_AT_BORDER,
    ).astype(np.int8)
    return Lattice(source_cut[tail], _SHAPES[shape, 0], target_cut[tail], _SHAPES[shape, 1], step, tail, head)


def _lengths_agree(
    source: Side, rows: Ints, m: int, target: Side, columns: Ints, n: int, lengths: LengthModel
) -> Flags:
    """For the links of `m` sentences from each of the `rows`, and `n` from each of the `columns`."""
    misfit = np.abs(lengths.deviation(_length(source, rows, m), _length(target, columns, n)))
    agree: Flags = misfit < (_MAX_DEVIATION if m + n <= _USUAL_SENTENCES else _MAX_LONG_DEVIATION)
    copies = _are_copies(source, rows, m), _are_copies(target, columns, n)
    if copies[0].any() or copies[1].any():
        # A copy brings no new words, so only length can speak for merging a sentence with its copies.
        fewer = _length(source, rows, m - copies[0]), _length(target, columns, n - copies[1])
        agree &= ~(copies[0] & copies[1]) & (np.abs(lengths.deviation(*fewer)) >= misfit)
    return agree


def _length(side: Side, start: Ints, size: int | Ints) -> Floats:
    return Spans(start, np.broadcast_to(size, start.shape)).total(side.lengths)


def _are_copies(side: Side, start: Ints, size: int) -> Flags:
    """Whether the span is one text, several times over."""
    return _within_one(side.copy_run, start, size) & (size > 1)


def _within_one(stretch: Ints, start: Ints, size: int) -> Flags:
    """Whether the span's first and last sentences have the same `stretch` number."""
    within: Flags = stretch.take(start, mode="clip") == stretch.take(start + max(size - 1, 0), mode="clip")
    return within


def _cosines(links: Lattice, source: Side, target: Side) -> Floats:
    cosines: list[Floats] = [np.zeros(0, np.float32)]
    for block in links.blocks(np.ones(len(source), int), np.ones(len(target), int), _SENTENCES_AT_ONCE):
        source_vectors, rows = composed(source, block.source)
        target_vectors, columns = composed(target, block.target)
        cosines.append((source_vectors @ target_vectors.T)[rows, columns])
    return np.concatenate(cosines)


def composed(side: Side, spans: Spans) -> tuple[Floats, Ints]:
    """Vectors of the distinct spans, made from their sentences', and the row of each span given."""
    distinct, rows = np.unique(spans.start * (_MOST_ON_A_SIDE + 1) + spans.size, return_inverse=True)
    start, size = np.divmod(distinct[:, None], _MOST_ON_A_SIDE + 1)
    sentences = np.arange(start.min(), (start + size).max())
    shares = ((start <= sentences) & (sentences < start + size)) * np.sqrt(
        side.lengths[sentences], dtype=np.float32
    )
    return normalized(shares @ side.vectors[sentences]), rows
