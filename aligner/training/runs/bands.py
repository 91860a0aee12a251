"""Training on from the common model, for each band of sentence length."""

import logging
import math
import shutil
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from aligner.pair import sides_of
from aligner.training.card import score, translate_as_served
from aligner.training.data.examples import LONGEST_TOKENS
from aligner.training.parent import parent_of
from aligner.training.runs.plain import Trained, TrainingRun
from aligner.translation.models.bands import Band
from aligner.translation.models.finetuned import SERVED

_SHARE_OF_STEPS = 0.5  # of the common model's, for all bands together
_SHARE_OF_RATE = 0.15  # a higher rate undoes more than a band's few steps can teach

_log = logging.getLogger(__name__)


def bands_of(lengths: list[int], count: int) -> list[Band]:
    """Of about as many sentences each. Where many are equally long, there are fewer."""
    limits = np.quantile(lengths, np.arange(1, count) / count, method="lower").tolist()
    inner = sorted({limit for limit in limits if limit < min(max(lengths), LONGEST_TOKENS)})
    return [Band(below + 1, limit) for below, limit in pairwise([0, *inner, LONGEST_TOKENS])]


def with_bands(run: TrainingRun, common: Trained) -> Trained:
    """The common model's folder gains each band that beats it on the dev pairs of that length."""
    model, data, settings = run.model_in(common.folder), run.data, common.facts
    parent = parent_of(model)
    tokenize = parent.vocabulary.source.tokenize
    lengths = {pair: len(tokenize(pair.source)) for pair in data.train + data.dev}
    bands = bands_of([lengths[pair] for pair in data.train], run.options.length_bands)
    options = run.options.model_copy(
        update={
            "epochs": None,
            "steps": math.ceil(_SHARE_OF_STEPS * settings["steps"] / len(bands)),
            "learning_rate": _SHARE_OF_RATE * settings["learning_rate"],
            "batch_tokens": settings["batch_tokens"],
            "decoder_layers": None,
            "random_weights": False,
        }
    )
    onward = replace(run, parent=parent, options=options, watch_curve=lambda curve: None)
    outcomes = []
    for band in bands:
        train, dev = ([pair for pair in each if band.holds(lengths[pair])] for each in (data.train, data.dev))
        outcome = "dropped, for lack of pairs"
        if train and dev:
            own = replace(data, train=train, dev=dev)
            outcome = _try_band(replace(onward, data=own, folder=run.folder / band.folder_name), band, common)
        outcomes.append(f"{band.shortest} to {band.longest} tokens: {outcome}")
        _log.info("The band of %s.", outcomes[-1])
    folder = common.folder.rename(run.new_folder())
    return Trained(folder, settings | {"length_bands": "; ".join(outcomes)}, common.curve)


def _try_band(run: TrainingRun, band: Band, common: Trained) -> str:
    run.folder.mkdir(exist_ok=True)
    folder = run.train().folder
    before, after = (_chrf(run, each) for each in (common.folder, folder))
    if after > before:
        (folder / SERVED).rename(common.folder / SERVED / band.folder_name)
    shutil.rmtree(folder)
    return f"{'kept' if after > before else 'dropped'}, chrF {before:.2f} -> {after:.2f}"


def _chrf(run: TrainingRun, folder: Path) -> float:
    dev = run.data.dev
    translations = translate_as_served(run.model_in(folder), dev, run.progress)
    return score(translations, sides_of(dev)[1], run.data.target_lang).chrf
