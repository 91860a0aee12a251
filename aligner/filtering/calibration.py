"""Criteria that suit a user's own data: from labelled pairs, or from a corpus against its own shuffle."""

import heapq
import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np

from aligner.arrays import Flags, Floats
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.errors import InputError
from aligner.filtering.corpus import survey
from aligner.filtering.criteria import Criteria, CriteriaChanges
from aligner.filtering.judge import LOW_SCORE, Judge, Verdict, bleu_source
from aligner.filtering.labels import label_column, label_of
from aligner.filtering.pairs import Screened
from aligner.filtering.rules.duplicates import DuplicateIndex
from aligner.filtering.thresholds import SIGNALS, Quality, best_threshold, best_weights, fused, quality
from aligner.formats.corpus_input import CorpusInput, CorpusLike
from aligner.pair import Pair
from aligner.runtime.progress import Progress, silent
from aligner.scoring.fused import Weights

SAMPLE_SIZE = 2000

_HELD_OUT_SHARE = 0.3
_FEWEST_OF_A_LABEL = 10
_FEWEST_UNLABELLED = 20
_SHUFFLED_PAIRS = 2000
_OUTLIERS = 0.005  # the share that does not count towards a range's end


@dataclass(frozen=True)
class Trial:
    name: str
    weights: Weights
    threshold: float
    held_out: Quality


@dataclass(frozen=True)
class Calibration:
    criteria: Criteria
    source_lang: str
    target_lang: str
    signature: str
    warnings: list[str]


@dataclass(frozen=True)
class Labelled(Calibration):
    fitted_on: int
    held_out: int
    trials: list[Trial]  # each signal alone, all three fused, and the criteria that it began with


@dataclass(frozen=True)
class Unlabelled(Calibration):
    scored: int
    corpus_share: float  # of the scored pairs, that reach the threshold
    shuffled_share: float


def calibrate(
    corpus: CorpusLike,
    criteria: Criteria | None = None,
    *,
    sample_size: int = SAMPLE_SIZE,
    encoder: str | None = None,
    progress: Progress = silent,
    **changes: Unpack[CriteriaChanges],
) -> Labelled | Unlabelled:
    """Uses all labelled pairs; or, without labels, `sample_size` pairs from all over the corpus.

    It always fits to exact scores, even where the criteria say `fast`. The result keeps that setting.
    """
    with CorpusInput.of(corpus).open() as opened:
        head, judge, warnings = survey(opened, Criteria.of(criteria, **changes), encoder)
        numbered = ((number, record) for number, record in enumerate(opened, 1) if not record.malformed)
        if warnings:
            raise InputError(warnings[0])
        if column := label_column(head):
            labels = ((record.pair, label_of(record, column, number)) for number, record in numbered)
            labelled = [(pair, good) for pair, good in labels if good is not None]
            return _from_labels(judge, labelled, opened.warnings, progress)
        chance = random.Random(0)
        sample = heapq.nsmallest(
            sample_size, (record.pair for _, record in numbered), lambda _: chance.random()
        )
    distinct = Screened.of(sample, DuplicateIndex(judge.criteria.rules)).fresh
    return _from_shuffle(judge, distinct, opened.warnings, progress)


def _from_labels(
    judge: Judge, labelled: Sequence[tuple[Pair, bool]], warnings: list[str], progress: Progress
) -> Labelled:
    # A repeat could land on both sides of the split.
    repeats = DuplicateIndex(Criteria().rules).check((pair.source, pair.target) for pair, _ in labelled)
    distinct = [item for item, repeat in zip(labelled, repeats, strict=True) if not repeat]
    pairs, good = [pair for pair, _ in distinct], np.array([label for _, label in distinct], bool)
    if min(good.sum(), (~good).sum()) < _FEWEST_OF_A_LABEL:
        raise InputError(
            f"there are {good.sum()} distinct good pairs and {(~good).sum()} bad ones; label at least "
            f"{_FEWEST_OF_A_LABEL} of each, or take the labels away to get a threshold from the corpus alone"
        )
    exact = replace(judge, criteria=Criteria.of(judge.criteria, fast=False))
    parts = _parts(exact.verdicts(pairs, progress))
    held = _held_out(good)
    scored = ~held & np.isfinite(parts[:, 0])
    if not ((scored & good).any() and (scored & ~good).any()):
        kind = "bad" if (scored & good).any() else "good"
        raise InputError(f"the rules reject all the {kind} pairs, so these say nothing about the score")

    def trial(name: str, weights: Weights, threshold: float | None = None) -> Trial:
        scores = fused(parts, weights)
        if threshold is None:
            threshold = round(best_threshold(scores[~held], good[~held]), 6)
        return Trial(name, weights, threshold, quality(scores[held] >= threshold, good[held]))

    start = judge.criteria
    alone = [trial(name, Weights(**{other: other == name for other in SIGNALS})) for name in SIGNALS]
    found = trial("fused", best_weights(parts[~held], good[~held], start.weights))
    before = start.threshold_for(has_translation=any(pair.has_translation for pair in pairs))
    trials = [*alone, found, trial("before", start.weights, before)]
    about = _about(judge, pairs, weights=found.weights, threshold=found.threshold)
    return Labelled(*about, warnings, int((~held).sum()), int(held.sum()), trials)


def _about(
    judge: Judge, pairs: list[Pair], **found: Unpack[CriteriaChanges]
) -> tuple[Criteria, str, str, str]:
    """The new criteria, the languages and the signature."""
    new = replace(judge, criteria=Criteria.of(judge.criteria, **found))
    return new.criteria, new.source_lang, new.target_lang, new.signature(bleu_source(pairs))


def _held_out(good: Flags) -> Flags:
    """The same share of each label, and the same pairs in every run."""
    held, chance = np.zeros(len(good), bool), random.Random(0)
    for label in (True, False):
        members = np.flatnonzero(good == label).tolist()
        held[chance.sample(members, round(_HELD_OUT_SHARE * len(members)))] = True
    return held


def _parts(verdicts: Iterable[Verdict]) -> Floats:
    """A row of SIGNALS for each pair; NaN where a rule objects."""
    passed = (verdict.scores if set(verdict.reasons) <= {LOW_SCORE} else None for verdict in verdicts)
    return np.array([[getattr(scores, name, np.nan) for name in SIGNALS] for scores in passed])


def _from_shuffle(judge: Judge, sample: list[Pair], warnings: list[str], progress: Progress) -> Unlabelled:
    """`sample` is in random order."""
    pairs = [pair for pair, reasons in zip(sample, judge.objections(sample), strict=True) if not reasons]
    shuffled = _shuffled(pairs)
    if min(len(pairs), len(shuffled)) < _FEWEST_UNLABELLED:
        raise InputError(
            f"{len(pairs)} distinct pairs pass the rules; it takes {_FEWEST_UNLABELLED} that differ"
        )
    with EmbeddingStore(load_encoder(judge.encoder)) as store:
        verdicts = judge.scored_verdicts(pairs + shuffled, progress, store)
    scores = np.array([verdict.scores.score for verdict in verdicts if verdict.scores])
    own, noise = scores[: len(pairs)], scores[len(pairs) :]
    threshold = round(threshold_against_noise(own, noise), 4)
    shares = float((own >= threshold).mean()), float((noise >= threshold).mean())
    return Unlabelled(*_about(judge, pairs, threshold=threshold), warnings, len(pairs), *shares)


def _shuffled(pairs: list[Pair]) -> list[Pair]:
    """Each source with other pairs' targets, but for those that the corpus also gives it."""
    true = {(pair.source, pair.target) for pair in pairs}
    shifts = range(1, min(len(pairs), 1 + -(-_SHUFFLED_PAIRS // (len(pairs) or 1))))
    return [
        replace(pair, target=other.target, target_translation=other.target_translation)
        for shift in shifts
        for pair, other in zip(pairs, pairs[shift:] + pairs[:shift], strict=True)
        if (pair.source, other.target) not in true
    ]


def threshold_against_noise(scores: Floats, noise: Floats) -> float:
    """Midway between the top of the noise and the bottom of the scores that stand clear of it.

    A corpus has noise of its own, so its scores within the noise's range do not count.
    """
    floor = float(np.quantile(noise, 1 - _OUTLIERS))
    clear = scores[scores > floor]
    if len(clear) < max(5, 0.03 * len(scores)):
        raise InputError("the pairs score no better than shuffled ones; are the two sides out of step?")
    return (floor + float(np.quantile(clear, _OUTLIERS))) / 2
