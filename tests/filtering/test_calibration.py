import json
import random
import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner import InputError
from aligner.filtering.calibration import calibrate, threshold_against_noise
from aligner.filtering.criteria import Criteria
from aligner.filtering.thresholds import Quality, best_threshold, best_weights, fused, quality
from aligner.formats.corpus_input import CorpusInput
from aligner.scoring.fused import Weights

NO_RULES = Criteria.of(rules=False)


def test_quality():
    assert quality(np.array([1, 1, 0, 0, 0], bool), np.array([1, 0, 1, 1, 1], bool)) == Quality(
        0.5, 0.25, 1 / 3
    )


@pytest.mark.parametrize(
    ("scores", "good", "threshold"),
    [
        ([1, 3, 2, 4], [0, 1, 0, 1], 2.5),
        ([3, 2, 2, 2, 2, 2, 1], [1, 1, 0, 0, 0, 0, 0], 2.5),
        ([np.nan, 3, 1], [1, 1, 0], 2),
        ([2, 1], [1, 1], 1),
        ([np.nan], [1], 0),
    ],
)
def test_best_threshold(scores, good, threshold):
    assert best_threshold(np.array(scores, float), np.array(good, bool)) == threshold


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from([np.nan, 0.0, 0.25, 0.5, 1.0]), st.booleans()), min_size=1))
def test_no_threshold_beats_the_best(rows):
    scores, good = map(np.array, zip(*rows, strict=True))
    best = quality(scores >= best_threshold(scores, good), good).f1
    assert best == max(quality(scores >= other, good).f1 for other in scores)


def test_weights_move_only_for_a_gain():
    good = np.arange(400) % 2 == 0
    parts = np.random.default_rng(0).random((400, 3))
    assert best_weights((parts + 2 * good[:, None]) / 3, good) == Weights()
    parts[:, 2] = (parts[:, 2] + good) / 2
    weights = best_weights(parts, good)
    assert weights.manhattan > 1.4
    scores = fused(parts, weights)
    assert quality(scores >= best_threshold(scores, good), good).f1 > 0.99
    assert best_weights(parts, good, signals=["bleu", "cosine"]).manhattan == 0


def test_the_threshold_clears_the_noise():
    normal = np.random.default_rng(0).normal
    noise, true = normal(0.3, 0.1, 2000), normal(1.3, 0.1, 500)
    assert threshold_against_noise(true, noise) == pytest.approx(0.8, abs=0.03)
    assert (
        np.quantile(noise, 0.995)
        < threshold_against_noise(np.concatenate([true, normal(0.3, 0.1, 1500)]), noise)
        < 0.85
    )
    with pytest.raises(InputError, match="no better than shuffled"):
        threshold_against_noise(normal(0.3, 0.1, 500), noise)


def labelled(good="good", bad="bad", count=40):
    """To an encoder that reads characters, a good pair has the same ones on both sides."""
    chance = random.Random(0)
    words = ["".join(chance.sample("abcdefghijklmnopqrstuvwxyz", 8)) for _ in range(count)]
    return [
        (word, f"{word}.", good) if index % 2 else (word, f"{words[index - 1]}.", bad)
        for index, word in enumerate(words)
    ]


@pytest.mark.parametrize(
    ("header", "labels"),
    [(None, ("Good", "BAD")), (None, (1, 0)), ("Label", ("TRUE", "false")), ("verdict", ("yes", "no"))],
)
def test_labels(use_tiny_encoder, tsv, header, labels):
    rows = [*labelled(*labels), ("not", "labelled", "")]
    result = calibrate(CorpusInput(tsv([("source", "target", header), *rows][not header :])), NO_RULES)
    assert (result.fitted_on, result.held_out) == (28, 12)
    assert [trial.name for trial in result.trials] == ["bleu", "cosine", "manhattan", "fused", "before"]
    assert result.trials[3].held_out == Quality(1, 1, 1)


def test_filter_takes_the_settings(use_tiny_encoder, run, tsv):
    rows = labelled()
    tsv(rows)
    assert "precision" in run("calibrate in.tsv --rule all=off -o found.json").stdout
    kept = run("filter in.tsv --settings found.json").stdout.splitlines()
    assert kept == ["\t".join(row) for row in rows if row[2] == "good"]


def test_without_labels(use_tiny_encoder, run, tsv):
    tsv([row[:2] for row in labelled() if row[2] == "good"])
    # A random encoder's gloss is noise.
    result = run("calibrate in.tsv --rule all=off --weights bleu=0")
    threshold = json.loads(result.stdout)["threshold"]
    assert f"A threshold of {threshold:g} keeps 100.0% of them" in result.stderr
    assert float(re.search(r"([\d.]+)% of the shuffled", result.stderr)[1]) < 1


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([*labelled(), ("x", "y", "maybe")], "pair 41 is labelled 'maybe'"),
        (labelled(count=12) * 5, "6 distinct good pairs and 6 bad"),
        ([(label, source, target) for source, target, label in labelled()], "--columns"),
        ([row[:2] for row in labelled(count=5)], "5 distinct pairs pass the rules"),
    ],
)
def test_refusals(tsv, rows, message):
    with pytest.raises(InputError, match=message):
        calibrate(CorpusInput(tsv(rows)), NO_RULES)
