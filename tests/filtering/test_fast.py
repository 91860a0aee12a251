"""With the real default encoder."""

import json
from itertools import pairwise
from random import Random
from unittest.mock import Mock

import numpy as np
import pytest

from aligner import CorpusOutput, InputError, Pair, cut_corpus, filter_corpus, filter_pairs
from aligner.cli import forecast
from aligner.embedding.encoder import Encoder
from aligner.embedding.loading import load_encoder
from aligner.filtering import corpus
from aligner.filtering.criteria import Criteria
from aligner.filtering.fast.runs import Runs
from aligner.filtering.judge import Judge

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
        texts.extend(given if encoder.backend is whole.backend else ())
        return embed(encoder, given)

    monkeypatch.setattr(Encoder, "embed", recording)
    return texts


def test_clear_pairs_skip_the_whole_encoder_and_keep_their_verdicts(fully_encoded):
    result = filter_pairs(GOOD + UNRELATED, fast=True)
    assert [pair.accepted for pair in result.pairs] == [True] * len(GOOD) + [False] * len(UNRELATED)
    assert len(fully_encoded) <= 2 * sum(not pair.estimated for pair in result.pairs) <= 2
    for pair in result.pairs:
        assert pair.score == pytest.approx(0.7 * pair.bleu + 0.9 * pair.cosine + 0.1 * pair.manhattan)
    assert "|fast:" in result.signature and "fast" not in filter_pairs(GOOD).signature


def test_a_pair_near_the_threshold_gets_its_true_score():
    [whole] = filter_pairs(GOOD[:1]).pairs
    [estimate] = filter_pairs(GOOD[:1], fast=True).pairs
    [unsure] = filter_pairs(GOOD[:1], threshold=estimate.score, fast=True).pairs
    assert (
        estimate.estimated and not unsure.estimated and estimate.score == pytest.approx(whole.score, abs=0.2)
    )
    assert unsure.score == pytest.approx(whole.score, abs=0.01)
    estimates_only = Judge(Criteria(threshold=estimate.score, fast=True), "en", "zh", min_sureness=0)
    assert estimates_only.verdicts([Pair(*GOOD[0])])[0].scores.score == estimate.score


def test_an_estimate_does_not_depend_on_the_other_pairs():
    judge, pairs = (
        Judge(Criteria(fast=True), "en", "zh", min_sureness=0),
        [Pair(*each) for each in GOOD + UNRELATED],
    )
    assert judge.verdicts(pairs) == [judge.verdicts([pair])[0] for pair in pairs]


def test_only_the_whole_encoder_rejects_in_a_language_where_words_say_little():
    pairs = [("I drink water every day.", "ฉันดื่มน้ำทุกวัน"), ("The train was late again.", "แมวของเขาชอบกินปลา")]
    true, unrelated = filter_pairs(pairs, fast=True).pairs
    assert true.accepted and "low_score" in unrelated.reasons and not unrelated.estimated


def test_sides_without_words_get_the_exact_verdict():
    pairs = [("", ""), ("\u200b", "水"), ("\ud800", "\x00")]
    options = {"rules": False, "source_lang": "en", "target_lang": "zh"}
    assert filter_pairs(pairs, fast=True, **options).pairs == filter_pairs(pairs, **options).pairs


def test_any_number_of_cores_gives_the_same_bytes(tsv, tmp_path, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_SIZE", 2)
    for cores in ("1", "3"):
        monkeypatch.setenv("ALIGNER_THREADS", cores)
        output = CorpusOutput(tmp_path / f"{cores}.tsv", all_pairs=True)
        filter_corpus(tsv(GOOD + UNRELATED), output, fast=True, threshold=1.55)
    assert (tmp_path / "1.tsv").read_bytes() == (tmp_path / "3.tsv").read_bytes()


def test_estimates_stay_marked_until_they_are_replaced(tsv, tmp_path):
    def marks(name):
        return [json.loads(line).get("estimated") for line in (tmp_path / name).read_text().splitlines()]

    def scored(name, report=None):
        return CorpusOutput(tmp_path / name, all_pairs=True, report=report)

    assert filter_corpus(tsv(GOOD), scored("fast.tsv", tmp_path / "report.html"), fast=True).estimated == 4
    assert "4 of the scores are estimates" in (tmp_path / "report.html").read_text()
    [warning] = cut_corpus(tmp_path / "fast.tsv", scored("cut.jsonl"), best=2).warnings
    assert "4 of the scores are estimates" in warning and marks("cut.jsonl") == [True] * 4
    filter_corpus(tmp_path / "cut.jsonl", scored("again.jsonl"))
    assert marks("again.jsonl") == [False] * 4
    filter_corpus(tsv(GOOD), scored("exact.jsonl"))
    assert marks("exact.jsonl") == [None] * 4
    assert not cut_corpus(tmp_path / "exact.jsonl", scored("cut.tsv"), best=2).warnings


def test_the_heaviest_stretches_of_each_run():
    chance = Random(0)
    runs = [[chance.randint(-8, 8) / 8 for _ in range(chance.randint(1, 9))] for _ in range(200)]
    found = Runs(np.cumsum([0, *map(len, runs)])).heaviest_stretches(np.concatenate(runs))
    for run, opening, closing, anywhere in zip(runs, *found, strict=True):
        cuts = range(len(run) + 1)
        assert opening == max(sum(run[:stop]) for stop in cuts)
        assert closing == max(sum(run[start:]) for start in cuts)
        assert anywhere == max(sum(run[start:stop]) for start in cuts for stop in cuts)


@pytest.mark.parametrize(
    ("total", "said"),
    [
        (10_000, None),
        (1_080_000, "about 3 hours more. With --fast"),
        (None, "A million pairs will take about 3 hours"),
    ],
)
def test_a_long_run_says_once_what_fast_would_save(total, said, monkeypatch):
    watching, messages = forecast.forecast_for(forecast.FILTERING, Criteria()), []
    for second in range(100):
        monkeypatch.setattr(forecast, "time", Mock(monotonic=Mock(return_value=second)))
        messages += filter(None, [watching.message("Filtering", 100 * second, total)])
    assert [said in message for message in messages] == [True] * bool(said)
    assert forecast.forecast_for(forecast.FILTERING, Criteria(fast=True)) is None


def test_real_translations_are_never_estimated():
    pairs = [Pair(*GOOD[0], source_translation="图书馆早上九点开门。")]
    assert filter_pairs(pairs, fast=True).pairs == filter_pairs(pairs).pairs


def test_another_encoder_is_refused(use_tiny_encoder):
    with pytest.raises(InputError, match="fitted to LaBSE"):
        filter_pairs(GOOD, fast=True)
