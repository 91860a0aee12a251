"""The language of a text to translate, where only some languages can be translated from."""

from collections.abc import Sequence

import regex

from aligner.text.languages import identifier
from aligner.text.languages.codes import UNDETERMINED, relatives, script_of
from aligner.text.languages.detection import detect
from aligner.text.measures import ends_sentence, text_length

_WORD = regex.compile(r"[\p{L}\p{M}]+")
# Beyond this length, detection needs no second opinion.
_SHORT_TEXT = 60
# How many times likelier another language must be, for a text of one, two, three and more words.
# A label or a name looks foreign by chance far more often than a sentence does.
_ODDS_FOR_SENTENCE = (300, 15, 2, 2)
_ODDS_FOR_FRAGMENT = (1000, 300, 60, 5)


def detect_among(texts: Sequence[str], possible: set[str]) -> str:
    """A few words are in the one possible language of their script, unless they are clearly in another."""
    detected = detect(texts)
    if detected in (*possible, UNDETERMINED) or sum(map(text_length, texts)) > _SHORT_TEXT:
        return detected
    alike = [lang for lang in possible if script_of(lang) == script_of(detected)]
    return alike[0] if len(alike) == 1 and not _is_clearly(texts, detected, alike[0]) else detected


def probability_of(lang: str, text: str) -> float:
    """That the text is in the language, or in one that a sentence does not tell from it."""
    guesses = identifier.probabilities(text)
    return sum(float(guesses.get(each, 0)) for each in relatives(lang))


def _is_clearly(texts: Sequence[str], detected: str, expected: str) -> bool:
    whole, odds = " ".join(texts), min(_odds_needed(text, expected) for text in texts)
    return probability_of(detected, whole) > odds * probability_of(expected, whole)


def _odds_needed(text: str, expected: str) -> int:
    odds = _ODDS_FOR_SENTENCE if ends_sentence(text) else _ODDS_FOR_FRAGMENT
    words = _WORD.findall(text)
    # An accent says as much against English as one more word does.
    has_accent = expected == "en" and not all(map(str.isascii, words))
    return odds[min(max(len(words) + has_accent, 1), len(odds)) - 1]
