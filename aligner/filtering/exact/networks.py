"""The networks that read a comparison: whether the pair is complete, and whether it is a good translation."""

from typing import NamedTuple

import numpy as np

from aligner.filtering.exact.comparison import Comparison
from aligner.filtering.exact.features import Named, describe, ending
from aligner.filtering.exact.languages import language_fit
from aligner.scoring.fitted.network import Network

MIN_COSINE = 0.4  # below it the sides are unrelated, not incomplete, and the score says so

_SUREST = 8  # in log odds


class LogOdds(NamedTuple):
    complete: float  # that neither side is cut off, padded or about something else
    good: float


def log_odds(compared: Comparison, langs: tuple[str, str], networks: dict[str, Network]) -> LogOdds:
    endings = ({"breaks_off": float(networks["ending"](ending(side)))} for side in compared.sides)
    features = describe(compared).extended({}, *endings)
    complete = float(networks["completeness"].either_way(*features.arrays()))
    features = features.extended({"complete": bounded(complete)}, *language_fits(compared, langs))
    good = float(networks["quality"].either_way(*features.arrays()))
    return LogOdds(complete if compared.cosine >= MIN_COSINE else np.inf, good)


def bounded(complete: float) -> float:
    return min(max(complete, -_SUREST), _SUREST)


def language_fits(compared: Comparison, langs: tuple[str, str]) -> tuple[Named, Named]:
    source, target = compared.source.text, compared.target.text
    return language_fit(source, target, langs[0]), language_fit(target, source, langs[1])
