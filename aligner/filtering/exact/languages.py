"""How well a side's words fit its declared language. The encoder is blind to that."""

from math import log

from aligner.filtering.exact.features import Named
from aligner.text.languages import identifier
from aligner.text.languages.codes import base_language, relatives
from aligner.text.languages.detection import is_plainly_english
from aligner.text.measures import HAN_RUNS, count_in_runs

_LONGEST_SAMPLE = 200
_FLOOR = 1e-4


def language_fit(text: str, other: str, lang: str) -> Named:
    """By the words that the other side does not share, since names and codes say nothing of a language."""
    shared = set(other.lower().split())
    own = " ".join(word for word in text[:_LONGEST_SAMPLE].lower().split() if word not in shared)
    if (
        _plainly_fits(own, lang)
        or not (own and identifier.knows(base_language(lang)))
        or identifier.best_guess(own) in relatives(lang)
    ):
        return {"other_language": 0, "is_other_language": False}
    guesses = identifier.probabilities(own)
    declared = sum(guesses.get(each, 0) for each in relatives(lang))
    return {"other_language": log(max(guesses.values()) / (declared + _FLOOR)), "is_other_language": True}


def _plainly_fits(text: str, lang: str) -> bool:
    """It spares most English and Chinese the identifier."""
    if base_language(lang) == "zh":
        return 2 * count_in_runs(HAN_RUNS, text) > len(text)
    return lang == "en" and is_plainly_english(text)
