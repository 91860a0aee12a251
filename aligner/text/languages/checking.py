"""Whether a side is clearly not in its declared language."""

import re

from aligner.text.languages import identifier
from aligner.text.languages.codes import UNDETERMINED, base_language, relatives, script_group
from aligner.text.languages.detection import is_plainly_english
from aligner.text.languages.scripts import (
    CHINESE_OR_JAPANESE,
    LATIN,
    SHARED,
    SOLE_LANGUAGE,
    is_all_latin,
    script_weights,
)
from aligner.text.measures import HAN_RUNS, count_in_runs

MIN_PROBABILITY, MIN_WORDS = 0.01, 2

# Commonly written in a second script, which a bare code does not rule out.
_SEVERAL_SCRIPTS = frozenset(
    ["az", "bs", "crh", "ha", "kk", "ks", "ku", "mn", "ms", "pa", "sd", "sr", "tk", "tt", "ug", "uz"]
)
_PLAIN_WORD = re.compile(r"[^\d_@/\\<>=]{2,}")
_HIRAGANA_RUNS = re.compile("[\u3041-\u3096]+")
_CHINESE_GRAMMAR = re.compile("[們這，]|[^目]的[^。]*。")
_OPENING = 32  # characters that are enough to confirm most sentences
_LONGEST_SAMPLE = 1000
_LIKELY = 0.25  # for the language that is found instead


class LanguageCheck:
    def __init__(
        self, lang: str, min_probability: float = MIN_PROBABILITY, min_words: int = MIN_WORDS
    ) -> None:
        self._language = base_language(lang)
        self._relatives = relatives(lang)
        self._min_probability, self._min_words = min_probability, min_words
        script = None if lang == UNDETERMINED else script_group(lang)
        self._script = script if script in (LATIN, CHINESE_OR_JAPANESE, *SHARED, *SOLE_LANGUAGE) else None

    def is_wrong(self, text: str) -> bool:
        text = text[:_LONGEST_SAMPLE]
        if self._script is None or (self._language == "en" and is_plainly_english(text)):
            return False
        if self._script == LATIN and is_all_latin(text):
            return self._is_identified_as_other(text)
        weights = script_weights(text)
        if not weights:
            return False
        script = max(weights, key=weights.__getitem__)
        if script != self._script:
            return self._is_wrong_script(text, script, weights)
        if script == CHINESE_OR_JAPANESE:
            return self._is_other_han_language(text)
        return script not in SOLE_LANGUAGE and self._is_identified_as_other(text)

    def _is_wrong_script(self, text: str, script: str, weights: dict[str, float]) -> bool:
        if self._language in _SEVERAL_SCRIPTS and script in (LATIN, *SHARED):
            return False
        own = weights.get(str(self._script), 0.0)
        if script == LATIN:  # names, titles and commands stay in Latin letters in any language
            return 10 * own < weights[script] and len(_plain_words(text)) >= self._min_words
        if self._language == "ko" and script == CHINESE_OR_JAPANESE:
            return not own and weights[script] >= 8  # a few may be Hanja
        return 10 * own < weights[script] > 1

    def _is_other_han_language(self, text: str) -> bool:
        hiragana = count_in_runs(_HIRAGANA_RUNS, text)
        if self._language != "ja":
            return hiragana >= 3 and 3 * hiragana >= count_in_runs(HAN_RUNS, text) and not _quotes(text)
        if hiragana:
            return False
        han = "".join(HAN_RUNS.findall(text))
        if len(han) >= 10 and _CHINESE_GRAMMAR.search(text):
            return True
        return han.encode("cp932", "replace").count(b"?") >= max(2, len(han) / 10)

    def _is_identified_as_other(self, text: str) -> bool:
        words = text.split()
        if len(words) < self._min_words or not identifier.knows(self._language):
            return False
        if any(identifier.best_guess(sample) in self._relatives for sample in (text[:_OPENING], text)):
            return False
        plain = _plain_words(text)
        if len(plain) < self._min_words:
            return False
        # Names mislead the identifier, so it has to say the same without them.
        return self._is_unlikely(text) and self._is_unlikely(" ".join(plain))

    def _is_unlikely(self, text: str) -> bool:
        guesses = identifier.probabilities(text)
        best = next(iter(guesses))
        declared = sum(guesses.get(lang, 0.0) for lang in self._relatives)
        rival = sum(guesses.get(lang, 0.0) for lang in relatives(best))
        return best != identifier.NO_LANGUAGE and rival >= _LIKELY and declared < self._min_probability


def reads_backwards(source: str, target: str, langs: tuple[str, str]) -> bool:
    """Whether the sides fit each other's languages better than their own. Short texts make it a guess."""
    ours, theirs = (identifier.probabilities(text[:_LONGEST_SAMPLE]) for text in (source, target))
    first, second = map(base_language, langs)
    return ours.get(second, 0) * theirs.get(first, 0) > ours.get(first, 0) * theirs.get(second, 0)


def _quotes(text: str) -> bool:
    """Chinese that cites a Japanese title or phrase."""
    return "《" in text or "“" in text


def _plain_words(text: str) -> list[str]:
    """The words that are no names, codes or addresses. The first word counts despite its capital."""
    words = (text.lower() if text.isupper() else text).split()
    return [
        word
        for index, word in enumerate(words)
        if (word == word.lower() or (index == 0 and word.istitle()))
        and word[0].isalpha()
        and _PLAIN_WORD.fullmatch(word)
    ]
