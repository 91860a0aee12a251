"""The times of subtitles as hints. Two files of one film are often shifted, stretched or cut differently."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from aligner.alignment.search.lattice import Lattice, Spans
from aligner.alignment.structure.marks import Places
from aligner.arrays import Floats

_SURE = 0.5  # the confidence of the links that the two clocks are compared at
_NEIGHBOURS = 7  # sure links on each side, whose median gives the shift at one
_FINEST = 0.1  # seconds: no two subtitlers agree more closely
_MOST_TRUSTED = 0.97  # the share of right links that may be expected to agree in time
_ROUNDS = 10


def time_bonus(links: Lattice, weight: Floats, source: Places, target: Places) -> Floats:
    """Log-odds for each link, from how nearly its sides begin and end together."""
    sure = np.flatnonzero(weight > _SURE)
    if not (source[0].block.times and target[0].block.times) or len(sure) <= 2 * _NEIGHBOURS:
        return np.zeros(len(links), np.float32)
    clocks = [np.array([place.block.times for place in side]) / 1000 for side in (source, target)]
    own, other = _edges(clocks[0], links.source), _edges(clocks[1], links.target)
    misses = np.abs(other - own - _shift(own[sure, 0], other[sure, 0], own))
    # A wrong link among the candidates misses by about a sentence.
    spacing = max(float(np.median(np.abs(np.diff(clocks[0][:, 0])))), 2 * _FINEST)
    share, spread = 0.5, max(float(np.median(misses[sure])), _FINEST)
    for _ in range(_ROUNDS):
        on_time = share * _likelihood_ratio(misses[sure], spread, spacing)
        on_time /= on_time + 1 - share
        share = min(float(on_time.mean()), _MOST_TRUSTED)
        spread = max(float(np.average(misses[sure], weights=on_time + 1e-9)), _FINEST)
    if spread >= spacing:
        return np.zeros(len(links), np.float32)
    # One link's end and the next one's start are nearly the same fact, so each counts half.
    bonus: Floats = np.log(share * _likelihood_ratio(misses, spread, spacing) + 1 - share).mean(axis=1)
    return bonus


def _edges(clock: Floats, spans: Spans) -> Floats:
    return np.column_stack([clock[spans.start, 0], clock[spans.stop - 1, 1]])


def _shift(own: Floats, other: Floats, at: Floats) -> Floats:
    """How far the other clock is ahead: a steady drift, and a running median of what that leaves."""
    order = np.argsort(own)
    own, ahead = own[order], (other - own)[order]
    elapsed = own[_NEIGHBOURS:] - own[:-_NEIGHBOURS]
    drift = np.median((ahead[_NEIGHBOURS:] - ahead[:-_NEIGHBOURS]) / np.maximum(elapsed, _FINEST))
    windows = sliding_window_view(np.pad(ahead - drift * own, _NEIGHBOURS, "reflect"), 2 * _NEIGHBOURS + 1)
    shift: Floats = drift * at + np.interp(at, own, np.median(windows, axis=1))
    return shift


def _likelihood_ratio(miss: Floats, spread: float, spacing: float) -> Floats:
    """Of an exponential miss with this mean, to one that is even over a sentence's time."""
    ratio: Floats = spacing / spread * np.exp(-miss / spread)
    return ratio
