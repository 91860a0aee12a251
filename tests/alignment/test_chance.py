"""Where two documents go different ways for a while, the links that chance offers are dropped."""

import pytest

from aligner import Link
from aligner.alignment.pairs import Found
from aligner.alignment.search.passes import _beyond_chance

SURE, FREE, REPEATED, CHANCE = (0.95, 0.6), (0.7, 0.25), (0.2, 0.9), (0.1, 0.3)


def kept(*measures):
    found = [Found(Link((n,), (n,)), *each) for n, each in enumerate(measures)]
    return [each.link.source_ids[0] for each in _beyond_chance(found)]


def test_an_unrelated_passage_loses_its_links_and_its_neighbours_keep_theirs():
    left = set(kept(*[SURE] * 20, *[CHANCE] * 20, *[SURE] * 20))
    assert left >= {*range(20), *range(40, 60)} and left.isdisjoint(range(22, 38))


@pytest.mark.parametrize("measures", [[FREE] * 20, [REPEATED] * 20, [*[SURE] * 8, CHANCE, *[SURE] * 8], []])
def test_free_translations_repeats_and_a_lone_doubtful_link_stay(measures):
    assert kept(*measures) == list(range(len(measures)))
