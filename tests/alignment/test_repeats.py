"""Documents that repeat themselves."""

import pytest

from aligner import align
from aligner.alignment.search import passes as search

FERRY = "The ferry leaves every morning.", "渡轮每天早上出发。"
BLOCK = [
    FERRY,
    ("Close the door, please.", "请把门关上。"),
    ("The shop sells fresh bread.", "这家商店出售新鲜面包。"),
    ("We stayed at home and read.", "我们待在家里看书。"),
]
# Each document is the list of its right pairs, in which an untranslated sentence has an empty side.
DOCUMENTS = {
    "identical lines": [FERRY] * 300,
    "one word": [("Yes.", "是的。")] * 60,
    "a block": BLOCK * 40,
    "a block with dropped lines": (BLOCK * 3 + [(FERRY[0], ""), *BLOCK[1:]]) * 8 + BLOCK * 20,
    "two translations": [FERRY] * 100 + [(FERRY[0], "渡船每天早晨开出。")] * 100,
    "a table": [(f"Item {n} is in stock.", f"第{n}项有库存。") for n in range(1, 31)],
}
methods = pytest.mark.parametrize("method", ["learned", "fusion"])


def aligned(pairs, **options):
    sides = ([text for text in side if text] for side in zip(*pairs, strict=True))
    return [(pair.source, pair.target) for pair in align(*sides, **options).pairs]


@methods
@pytest.mark.parametrize("name", DOCUMENTS)
def test_repeats_align_like_any_text(name, method):
    assert aligned(DOCUMENTS[name], method=method) == DOCUMENTS[name]


@methods
def test_a_refrain_and_a_run_of_copies_inside_a_story(bakery, method):
    story = list(zip(*bakery, strict=True))
    pairs = story[:4] + [FERRY] * 40 + [line for pair in story[4:] for line in (pair, FERRY)]
    assert aligned(pairs, method=method) == pairs


def test_thousands_of_copies_leave_no_doubt():
    pairs = align([FERRY[0]] * 3000, [FERRY[1]] * 3000).pairs
    assert len(pairs) == 3000 and min(pair.confidence for pair in pairs) > 0.9


def test_copies_are_merged_where_the_translation_merges_them():
    result = align([FERRY[0]] * 40, [FERRY[1]] * 20 + [FERRY[1] * 2] + [FERRY[1]] * 18)
    assert [pair.link for pair in result.pairs if len(pair.source_ids) != 1] == [((20, 21), (20,))]
    assert len(result.pairs) == 39


@pytest.mark.parametrize("unit", [[FERRY], BLOCK])
def test_the_work_grows_in_step_with_the_repeats(unit, monkeypatch):
    shortlist, sizes = search.shortlist, []

    def counting(*arguments):
        candidates = shortlist(*arguments)
        sizes.append(len(candidates.lattice))
        return candidates

    monkeypatch.setattr(search, "shortlist", counting)
    for count in (50, 200):
        assert aligned(unit * count) == unit * count
    assert len(sizes) == 2 and sizes[1] < 6 * sizes[0]
