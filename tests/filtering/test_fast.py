"""With the real default encoder."""

from itertools import pairwise

import pytest

from aligner import InputError, Pair, filter_pairs
from aligner.embedding.encoder import Encoder
from aligner.embedding.loading import load_encoder

GOOD = [
    ("The library opens at nine every morning.", "图书馆每天早上九点开门。"),
    ("My brother repairs bicycles in a small shop.", "我哥哥在一家小店里修自行车。"),
    ("The doctor told her to drink more water.", "医生让她多喝水。"),
    ("We planted three apple trees behind the house.", "我们在房子后面种了三棵苹果树。"),
]
UNRELATED = [(source, target) for (source, _), (_, target) in pairwise(GOOD)]


@pytest.fixture
def fully_encoded(monkeypatch):
    texts, embed = [], Encoder.embed
    whole = load_encoder()

    def recording(encoder, given):
        texts.extend(given if encoder is whole else ())
        return embed(encoder, given)

    monkeypatch.setattr(Encoder, "embed", recording)
    return texts


def test_clear_pairs_skip_the_whole_encoder_and_keep_their_verdicts(fully_encoded):
    result = filter_pairs(GOOD + UNRELATED, fast=True)
    assert [pair.accepted for pair in result.pairs] == [True] * len(GOOD) + [False] * len(UNRELATED)
    assert len(fully_encoded) < 2 * len(GOOD)
    for pair in result.pairs:
        assert pair.score == pytest.approx(0.7 * pair.bleu + 0.9 * pair.cosine + 0.1 * pair.manhattan)
    assert "|fast:" in result.signature and "fast" not in filter_pairs(GOOD).signature


def test_a_pair_near_the_threshold_gets_its_true_score():
    [whole] = filter_pairs(GOOD[:1]).pairs
    assert filter_pairs(GOOD[:1], threshold=whole.score, fast=True).pairs == [whole]


def test_real_translations_are_never_estimated():
    pairs = [Pair(*GOOD[0], source_translation="图书馆早上九点开门。")]
    assert filter_pairs(pairs, fast=True).pairs == filter_pairs(pairs).pairs


def test_another_encoder_is_refused(use_tiny_encoder):
    with pytest.raises(InputError, match="fitted to LaBSE"):
        filter_pairs(GOOD, fast=True)
