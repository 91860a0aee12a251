"""The rules that judge one pair without the encoder. A rule that is unsure keeps the pair."""

from aligner.filtering.rules.copies import is_copy, is_near_copy
from aligner.filtering.rules.noise import has_repeats, is_garbled, loop_count, markup_share
from aligner.filtering.rules.parameters import HeldOut, LengthMismatch, Repetition, Rules, Untranslated
from aligner.text.languages.checking import LanguageCheck
from aligner.text.languages.codes import are_related, base_language
from aligner.text.measures import text_length
from aligner.text.normalization import fold
from aligner.text.numbers.comparison import LANGUAGES_WITH_NUMBER_WORDS, numbers_disagree

_ENDLESS = 3  # times `min_repeats`: nobody means a loop that long, even on both sides


class PairRules:
    """Stateless. The languages are canonical codes, or `und`."""

    def __init__(self, rules: Rules, source_lang: str, target_lang: str) -> None:
        self._rules = rules
        languages = {base_language(source_lang), base_language(target_lang)}
        self._number_words_are_known = languages <= LANGUAGES_WITH_NUMBER_WORDS
        # The same code twice is what detection makes of a copy, so it earns no leniency.
        self._share_words = source_lang != target_lang and are_related(source_lang, target_lang)
        self._language_checks = [
            LanguageCheck(lang, rules.wrong_language.min_probability, rules.wrong_language.min_words)
            for lang in (source_lang, target_lang)
            if rules.wrong_language
        ]

    def reasons(self, source: str, target: str) -> list[str]:
        """The code of each rule that objects. `empty` and `too_long` stand alone."""
        rules = self._rules
        source, target = source.strip(), target.strip()
        if is_blank(source) or is_blank(target):
            return ["empty"] if rules.empty else []
        if rules.too_long and max(len(source), len(target)) > rules.too_long.max_characters:
            return ["too_long"]
        checks = zip(self._language_checks, (source, target), strict=False)
        objections = {
            "length_mismatch": rules.length_mismatch
            and _lengths_differ(source, target, rules.length_mismatch),
            "untranslated": rules.untranslated and self._is_untranslated(source, target, rules.untranslated),
            "wrong_language": any(check.is_wrong(side) for check, side in checks),
            "garbled": rules.garbled and (is_garbled(source) or is_garbled(target)),
            "markup": rules.markup
            and max(markup_share(source), markup_share(target)) > rules.markup.max_share,
            "repetition": rules.repetition and _loops(source, target, rules.repetition),
            "numbers": rules.numbers and numbers_disagree(source, target, self._number_words_are_known),
            "test_overlap": rules.test_overlap and _is_held_out(source, target, rules.test_overlap),
        }
        return [code for code, objects in objections.items() if objects]

    def _is_untranslated(self, source: str, target: str, rule: Untranslated) -> bool:
        return is_copy(source, target) or (
            not self._share_words and is_near_copy(source, target, rule.min_overlap)
        )


def is_blank(text: str) -> bool:
    return not text.strip().strip("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff ")


def _lengths_differ(source: str, target: str, rule: LengthMismatch) -> bool:
    shorter, longer = sorted((text_length(source), text_length(target)))
    return longer > rule.max_ratio * (shorter + rule.slack)


def _loops(source: str, target: str, rule: Repetition) -> bool:
    for side, other in ((source, target), (target, source)):
        repeats = loop_count(side, rule.min_repeats)
        if repeats and (repeats >= _ENDLESS * rule.min_repeats or not has_repeats(other)):
            return True
    return False


def _is_held_out(source: str, target: str, rule: HeldOut) -> bool:
    return bool(rule.sentences) and (fold(source) in rule.folded or fold(target) in rule.folded)
