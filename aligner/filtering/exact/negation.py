"""Whether one side has a negation that the other lacks.

Good translations often drop or add one, so counting them only finds suspects. The suspect is then taken out,
and a network judges by how the pair's match changes, and by how negative the other side's tokens look.
"""

from typing import NamedTuple

import numpy as np

from aligner.arrays import Floats, sigmoid
from aligner.embedding.encoder import Embedding
from aligner.filtering.evidence import Marks
from aligner.filtering.exact.comparison import Comparison
from aligner.filtering.exact.features import Named
from aligner.filtering.exact.networks import MIN_COSINE
from aligner.filtering.rules.meaning.negations import Amendment, negations_of
from aligner.scoring.fitted.network import Network
from aligner.scoring.tokens import best_matches, centred
from aligner.text.languages.codes import base_language
from aligner.text.measures import QUOTES

_NEAR_TOKENS = 3
_SHARPNESS = 10


class Surplus(NamedTuple):
    """The side with more outright negations."""

    side: int
    affirmations: list[Amendment]
    other_outright: int
    other_implied: int


class Suspect(NamedTuple):
    surplus: Surplus
    negation: Amendment
    affirmed: str  # the side's text without that negation

    @property
    def marks(self) -> Marks:
        span = [(self.negation.start, self.negation.end)]
        return ([], span) if self.surplus.side else (span, [])


def surplus_of(texts: tuple[str, str], langs: tuple[str, str]) -> Surplus | None:
    """None also where one of the languages is not in the table."""
    source, target = (negations_of(base_language(lang)) for lang in langs)
    if not (source and target):
        return None
    found = source.affirmations(texts[0]), target.affirmations(texts[1])
    if len(found[0]) == len(found[1]):
        return None
    side = int(len(found[1]) > len(found[0]))
    outright = len(found[1 - side])
    return Surplus(side, found[side], outright, (target, source)[side].count(texts[1 - side]) - outright)


def suspect_in(compared: Comparison, langs: tuple[str, str]) -> Suspect | None:
    """The negation that the other side matches least. A text that is nothing but a negation has none."""
    surplus = surplus_of((compared.source.text, compared.target.text), langs)
    if not surplus or compared.cosine < MIN_COSINE:
        return None
    tokens = compared.sides[surplus.side]
    negation = min(
        surplus.affirmations, key=lambda each: tokens.exclusive[tokens.within(each[:2])].max(initial=0)
    )
    affirmed = negation.applied(tokens.text)
    is_usable = tokens.within(negation[:2]).any() and any(map(str.isalnum, affirmed))
    return Suspect(surplus, negation, affirmed) if is_usable else None


def plainly_belongs(suspect: Suspect, compared: Comparison, networks: dict[str, Network]) -> bool:
    """It spares most suspects the second embedding."""
    return bool(networks["screen"](np.array(list(signs_of(suspect, compared, networks).values()))) > 0)


def belonging(
    suspect: Suspect, compared: Comparison, affirmed: Embedding, networks: dict[str, Network]
) -> float:
    """The probability that the other side says what the negation does."""
    features = signs_of(suspect, compared, networks) | effects_of(suspect, compared, affirmed)
    return float(sigmoid(networks["pairs"](np.array(list(features.values())))))


def signs_of(suspect: Suspect, compared: Comparison, probes: dict[str, Network]) -> Named:
    """The probes tell how negative a token is, and a sentence."""
    surplus = suspect.surplus
    own, other = compared.sides[surplus.side], compared.sides[1 - surplus.side]
    negation = np.flatnonzero(own.within(suspect.negation[:2]))
    following = np.minimum(negation[-1] + np.array([1, 2]), len(own) - 1)
    ours, theirs = probes["tokens"](own.directions), probes["tokens"](other.directions)
    closeness = (own.centred[[*negation, *following]] @ other.centred.T).max(axis=0)
    counterpart = int(own.best_at[following[0]])
    return {
        "negations": min(len(surplus.affirmations), 4),
        "other_outright": min(surplus.other_outright, 4),
        "other_implied": min(surplus.other_implied, 4),
        "tokens": np.log(len(own)),
        "token_ratio": np.log(len(own) / len(other)),
        "is_question": own.text.rstrip(QUOTES + " ").endswith(("?", "？")),
        "cosine": compared.cosine,
        "match": own.best[negation].max(),
        "exclusive_match": own.exclusive[negation].max(),
        "next_match": own.best[following[0]],
        "next_but_one_match": own.best[following[1]],
        "previous_match": own.best[max(negation[0] - 1, 0)],
        "negativity": ours[negation].max(),
        "side_negativity": _soft_maximum(ours),
        "other_negativity": _soft_maximum(theirs),
        "matching_negativity": _soft_maximum(theirs + _SHARPNESS * (closeness - closeness.max())),
        "nearby_negativity": theirs[max(counterpart - _NEAR_TOKENS, 0) : counterpart + _NEAR_TOKENS].max(),
        "sentence_negativity": float(probes["sentences"](own.embedding.vector)),
        "other_sentence_negativity": float(probes["sentences"](other.embedding.vector)),
    }


def effects_of(suspect: Suspect, compared: Comparison, affirmed: Embedding) -> Named:
    """Of taking the negation out."""
    own, other = compared.sides[suspect.surplus.side], compared.sides[1 - suspect.surplus.side]
    rise = float((affirmed.vector - own.embedding.vector) @ other.embedding.vector)
    shift = max(1 - float(affirmed.vector @ own.embedding.vector), 0)
    changes = best_matches(centred(affirmed.tokens, own.token_mean), other.centred)[1] - other.best
    return {
        "rise": np.arcsinh(100 * rise),
        "shift": np.log(shift + 0.002),
        "relative_rise": np.clip(rise / (shift + 0.005), -4, 4),
        "greatest_gain": changes.max(),
        "greatest_loss": changes.min(),
        "total_gain": np.arcsinh(3 * changes.sum()),
    }


def _soft_maximum(values: Floats) -> float:
    return float(np.logaddexp.reduce(values))
