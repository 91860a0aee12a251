"""How well a side's words fit its declared language. The encoder is blind to that."""

from math import log

from aligner.filtering.exact.features import Named
from aligner.text.languages import identifier
from aligner.text.languages.codes import base_language, relatives

_LONGEST_SAMPLE = 200
_FLOOR = 1e-4


def language_fit(text: str, other: str, lang: str) -> Named:
    """By the words that the other side does not share, since names and codes say nothing of a language."""
    shared = set(other.lower().split())
    own = " ".join(word for word in text[:_LONGEST_SAMPLE].lower().split() if word not in shared)
    if not (own and identifier.knows(base_language(lang))) or identifier.best_guess(own) in relatives(lang):
        return {"other_language": 0, "is_other_language": False}
    guesses = identifier.probabilities(own)
    declared = sum(guesses.get(each, 0) for each in relatives(lang))
    return {"other_language": log(max(guesses.values()) / (declared + _FLOOR)), "is_other_language": True}
