import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.filtering.rules.duplicates import DuplicateIndex
from aligner.filtering.rules.parameters import Rules

FIRST = ("It costs 1.5 euros.", "售价1.5欧元。")


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        (FIRST, "duplicate"),
        (("it  COSTS 1.5 euros", "售价 １.５ 欧元!"), "near_duplicate"),
        (("“It costs 1.5 euros.”", FIRST[1]), "near_duplicate"),
        ((FIRST[0], "要花1.5欧元。"), None),
        (("It costs 15 euros.", "售价15欧元。"), None),
        (("It costs 1-5 euros.", "售价1-5欧元。"), None),
        (("It costs -1.5 euros.", "售价-1.5欧元。"), None),
        (FIRST[::-1], None),
        ((FIRST[0] + "售价", "1.5欧元。"), None),
        (("\ud800", "1\ud8001"), None),
    ],
)
def test_second_pair(second, reason):
    assert DuplicateIndex(Rules()).check([FIRST, second]) == [None, reason]


@pytest.mark.parametrize(
    ("rules", "reasons"),
    [
        (Rules(near_duplicate=False), [None, "duplicate", None]),
        (Rules(duplicate=False), [None, "near_duplicate", "near_duplicate"]),
        (Rules.model_validate(False), [None, None, None]),
    ],
)
def test_each_rule_can_be_off(rules, reasons):
    assert DuplicateIndex(rules).check([("a", "b"), ("a", "b"), ("A", "b")]) == reasons


SIDES = st.text("aAb", min_size=1, max_size=2)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.tuples(SIDES, SIDES), max_size=8), max_size=12))
def test_the_first_occurrence_wins_whatever_the_batches(batches):
    index, seen, folded = DuplicateIndex(Rules()), set(), set()
    for batch in batches:
        for pair, reason in zip(batch, index.check(batch), strict=True):
            lower = pair[0].lower(), pair[1].lower()
            assert reason == ("duplicate" if pair in seen else "near_duplicate" if lower in folded else None)
            seen.add(pair)
            folded.add(lower)


def test_peak_memory_is_under_32_bytes_a_pair(monkeypatch):
    batches = np.random.default_rng(0).integers(2**63, size=(256, 1000, 2), dtype=np.uint64)
    index = DuplicateIndex(Rules())
    index.check([FIRST, FIRST])
    monkeypatch.setattr("aligner.filtering.rules.duplicates.fingerprints", lambda keys: keys)
    tracemalloc.start()
    for batch in batches:
        index.check(batch)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 32 * 256_000
