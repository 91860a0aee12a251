from itertools import chain
from random import Random
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner import InputError, align
from aligner.alignment.document import Document
from aligner.alignment.evaluation import evaluate
from aligner.alignment.learned.resegmenting import run_together
from aligner.alignment.neighbours import nearest
from aligner.alignment.search.band import band_around, heaviest_chain
from aligner.alignment.search.candidates import NO_ANCHORS, shortlist
from aligner.alignment.search.decoder import best_path, confidences, posteriors
from aligner.alignment.search.lattice import Step
from aligner.alignment.search.paragraphs import paragraph_bonus
from aligner.alignment.search.side import Side
from aligner.arrays import normalized
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.formats.gold import GoldDocument
from aligner.links import Link

quick = settings(max_examples=25, derandomize=True, deadline=None)
odd = [
    "",
    " ",
    "\u200b",
    "Yes.",
    "是的。",
    "12",
    "…",
    "[SEP]",
    "The dog barked.",
    "狗叫了。",
    "😀",
    "a\tb",
    "word " * 30,
]
sides = st.lists(st.sampled_from(odd), max_size=12)


def candidates_of(source, target):
    with EmbeddingStore(load_encoder()) as store:
        documents = [Document.of("side", side) for side in (source, target)]
        store.add(text for document in documents for text in document.filled.values())
        return shortlist(*(Side.of(document, store) for document in documents))


@quick
@given(
    sides,
    sides,
    st.sampled_from([{}, {"fast": True}, {"method": "fusion"}]),
    st.randoms(use_true_random=False),
)
def test_each_sentence_is_in_exactly_one_pair(source, target, options, chance):
    filled = [[n for n, text in enumerate(side) if text.strip()] for side in (source, target)]
    count = chance.randint(0, min(3, *map(len, filled)))
    anchors = [([i], [j]) for i, j in zip(*(chance.sample(ids, count) for ids in filled), strict=True)]
    pairs = align(source, target, anchors=anchors, **options).pairs
    assert list(chain.from_iterable(pair.source_ids for pair in pairs)) == filled[0]
    assert sorted(chain.from_iterable(pair.target_ids for pair in pairs)) == filled[1]
    assert all(0 <= pair.confidence <= 1 and (pair.score is None) != all(pair.link) for pair in pairs)
    assert all(anchor in [(pair.source_ids, pair.target_ids) for pair in pairs] for anchor in anchors)


def paths(lattice, node=0, last=None):
    if node == lattice.head.max():
        yield []
    for edge in np.flatnonzero(lattice.tail == node):
        if (last, lattice.step[edge]) != (Step.SKIP_TARGET, Step.SKIP_SOURCE):
            yield from ([edge, *rest] for rest in paths(lattice, lattice.head[edge], lattice.step[edge]))


def test_the_decoder_agrees_with_trying_every_path(bakery):
    lattice = candidates_of(bakery[0][:3], bakery[1][:4]).lattice
    scores = np.random.default_rng(0).normal(size=len(lattice))
    every = list(paths(lattice))
    assert len({frozenset(lattice[np.array(path)].links()) for path in every}) == len(every)
    weights = np.exp([scores[path].sum() for path in every])
    assert best_path(lattice, scores).tolist() == every[weights.argmax()]
    expected = [
        sum(weight for weight, path in zip(weights, every, strict=True) if edge in path)
        for edge in range(len(lattice))
    ]
    assert posteriors(lattice, scores) == pytest.approx(expected / weights.sum(), abs=1e-5)


@quick
@given(st.integers(1, 3000), st.integers(1, 3000), st.integers(0, 400))
def test_the_band_is_connected_and_linear_in_size(rows, columns, count):
    points = np.random.default_rng(count).integers(0, (rows, columns), (count, 2))
    rising = points[heaviest_chain(points, np.ones(count))]
    assert (np.diff(rising, axis=0) > 0).all()
    band = band_around(rising, NO_ANCHORS, rows, columns)
    assert (band.low[0], band.high[-1]) == (0, rows)
    assert (band.low[1:] <= band.high[:-1] + 1).all() and (band.low[:-1] <= band.high[1:]).all()
    assert (band.high - band.low).max() <= 48


def test_sentences_of_ordinary_length_get_no_long_candidates(bakery):
    assert candidates_of(*bakery).lattice.merges.max() + 2 <= 7


def test_run_together_sentences_keep_their_links_true(bakery):
    document = GoldDocument(*bakery, [Link((n,), (n,)) for n in range(12)])
    made = run_together(document, document.links, Random(0))
    assert len(made.links) < 12
    kept = int(len(made.target) == 12)
    for link in made.links:
        (joined,) = ((made.source, made.target)[1 - kept][index] for index in link[1 - kept])
        assert all(bakery[1 - kept][index][:-1] in joined for index in link[kept])


def test_paragraph_marks_favour_links_that_respect_them(bakery):
    marked = ([line for n in range(0, 12, 2) for line in ("", *side[n : n + 2])] for side in bakery)
    candidates = candidates_of(*marked)
    lattice = candidates.lattice
    bonus = paragraph_bonus(candidates, confidences(lattice, 20 * candidates.cosine - 5 * lattice.two_sided))
    by_link = dict(zip(lattice.links(), bonus, strict=True))
    across = [
        value for (rows, columns), value in by_link.items() if columns and len(rows) == 2 and rows[0] % 2
    ]
    assert across and max(across) < by_link[(2,), (2,)]
    assert by_link[(2,), (2,)] > 0


@quick
@given(st.integers(0, 30), st.integers(1, 30), st.integers(1, 8))
def test_exact_neighbours_are_the_best_and_of_equal_ones_the_first(query_count, vector_count, count):
    chance = np.random.default_rng(count)
    queries, vectors = (chance.integers(-1, 2, (size, 3)) for size in (query_count, vector_count))
    with patch.multiple("aligner.alignment.neighbours", _QUERIES_AT_ONCE=4, _VECTORS_AT_ONCE=7):
        cosines, indices = nearest(queries, vectors, count)
    table = queries @ vectors.T
    assert indices.tolist() == np.argsort(-table, kind="stable")[:, :count].tolist()
    assert (cosines == np.take_along_axis(table, indices, axis=1)).all()


def test_approximate_neighbours_find_close_ones(monkeypatch):
    chance = np.random.default_rng(0)
    vectors = normalized(chance.normal(size=(8000, 24)))
    queries = normalized(vectors[:200] + 0.05 * chance.normal(size=(200, 24)))
    monkeypatch.setattr("aligner.alignment.neighbours._MOST_FOR_EXACT_SEARCH", 100)
    assert (nearest(queries, vectors, 4)[1][:, 0] == np.arange(200)).mean() > 0.98


def test_strict_f1():
    gold = [((0,), (0,)), ((1, 2), (1,)), ((3,), ()), ((4,), (2,))]
    result = evaluate([((0,), (0,)), ((1,), (1,)), ((2,), ()), ((3,), ()), ((4,), (2,))], gold)
    assert (result.precision, result.recall, result.f1) == pytest.approx((3 / 5, 2 / 3, 12 / 19))


def test_an_encoder_without_fitted_weights_gets_fusion(use_tiny_encoder):
    assert align(["one"], ["two"]).signature.endswith("method:fusion")
    with pytest.raises(InputError, match="no fitted weights"):
        align(["one"], ["two"], method="learned")
