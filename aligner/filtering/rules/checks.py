"""The rules that judge one pair without the encoder. A rule that is unsure keeps the pair."""

from typing import Literal

from aligner.filtering.evidence import Marks, Objections, Span
from aligner.filtering.rules.chinese_script import in_wrong_script
from aligner.filtering.rules.codes.addresses import addresses_disagree
from aligner.filtering.rules.codes.placeholders import PERCENT_SIGN_FIRST, placeholders_disagree
from aligner.filtering.rules.codes.tags import tags_disagree
from aligner.filtering.rules.copies import is_copy, is_near_copy, needs_no_translation
from aligner.filtering.rules.meaning.opposites import opposite_words
from aligner.filtering.rules.meaning.signs import signs_disagree
from aligner.filtering.rules.meaning.units import units_disagree
from aligner.filtering.rules.noise import garbled_spans, has_repeats, loop_count, markup_share, markup_spans
from aligner.filtering.rules.parameters import LengthMismatch, Markup, Repetition, Rule, Rules, Untranslated
from aligner.text.languages.checking import LanguageCheck, reads_backwards
from aligner.text.languages.codes import are_related, base_language, usual_region
from aligner.text.measures import text_length
from aligner.text.normalization import fold
from aligner.text.numbers.comparison import LANGUAGES_WITH_NUMBER_WORDS, disagreeing_numbers

_Findings = dict[str, Marks | Rule | Literal[False] | None]  # Only marks are an objection.

_ENDLESS = 3  # times `min_repeats`: nobody means a loop that long, even on both sides


class PairRules:
    """Stateless. The languages are canonical codes, or `und`."""

    def __init__(self, rules: Rules, source_lang: str, target_lang: str, is_swapped: bool = False) -> None:
        self._rules, self._langs = rules, (source_lang, target_lang)
        self._is_swapped = is_swapped
        self._languages = base_language(source_lang), base_language(target_lang)
        languages = set(self._languages)
        self._number_words_are_known = languages <= LANGUAGES_WITH_NUMBER_WORDS
        self._with_qt = languages.isdisjoint(PERCENT_SIGN_FIRST)
        self._locales = languages | {region.lower() for region in map(usual_region, self._langs) if region}
        # The same code twice is what detection makes of a copy, so it earns no leniency.
        self._share_words = source_lang != target_lang and are_related(source_lang, target_lang)
        self._language_checks = [
            LanguageCheck(lang, rules.wrong_language.min_probability, rules.wrong_language.min_words)
            for lang in (source_lang, target_lang)
            if rules.wrong_language
        ]

    def reasons(self, source: str, target: str) -> list[str]:
        return list(self.objections(source, target))

    def objections(self, source: str, target: str) -> Objections:
        """`empty` and `too_long` stand alone."""
        rules, sides = self._rules, (source, target)
        if is_blank(source) or is_blank(target):
            return {"empty": ([], [])} if rules.empty else {}
        if rules.too_long and max(len(source.strip()), len(target.strip())) > rules.too_long.max_characters:
            return {"too_long": _whole(sides, len(source) >= len(target), len(target) >= len(source))}
        found = self._of_form(source, target) | self._of_content(source, target)
        return {code: marks for code, marks in found.items() if isinstance(marks, tuple) and any(marks)}

    def _of_form(self, source: str, target: str) -> _Findings:
        """These rules mostly object to a side as a whole."""
        rules, sides = self._rules, (source, target)
        ours, theirs = source.strip(), target.strip()
        wrong = [
            check.is_wrong(side) for check, side in zip(self._language_checks, (ours, theirs), strict=False)
        ]
        if self._is_swapped and wrong == [False, False] and reads_backwards(ours, theirs, self._langs):
            wrong = [True, True]
        return {
            "length_mismatch": rules.length_mismatch
            and _whole(sides, *_is_much_longer(ours, theirs, rules.length_mismatch)),
            "untranslated": rules.untranslated
            and _whole(sides, False, self._is_untranslated(ours, theirs, rules.untranslated)),
            "wrong_language": rules.wrong_language and _whole(sides, *wrong),
            "garbled": rules.garbled and (garbled_spans(source), garbled_spans(target)),
            "markup": rules.markup and (_markup(source, rules.markup), _markup(target, rules.markup)),
            "repetition": rules.repetition
            and _whole(sides, _loops(ours, theirs, rules.repetition), _loops(theirs, ours, rules.repetition)),
        }

    def _of_content(self, source: str, target: str) -> _Findings:
        rules, sides, held_out = self._rules, (source, target), self._rules.test_overlap
        return {
            "numbers": rules.numbers and disagreeing_numbers(*sides, self._number_words_are_known),
            "units": rules.units and units_disagree(*sides),
            "signs": rules.signs and signs_disagree(*sides),
            "opposite": rules.opposite and opposite_words(*sides, self._languages),
            "placeholders": rules.placeholders and placeholders_disagree(*sides, with_qt=self._with_qt),
            "tags": rules.tags and tags_disagree(*sides),
            "addresses": rules.addresses and addresses_disagree(*sides, self._locales),
            "wrong_script": rules.wrong_script
            and (in_wrong_script(source, self._langs[0]), in_wrong_script(target, self._langs[1])),
            "glossary": rules.glossary
            and bool(rules.glossary.terms)
            and rules.glossary.required.missing(*sides),
            "test_overlap": held_out
            and bool(held_out.sentences)
            and _whole(sides, fold(source) in held_out.folded, fold(target) in held_out.folded),
        }

    def _is_untranslated(self, source: str, target: str, rule: Untranslated) -> bool:
        if is_copy(source, target):
            return not needs_no_translation(target, *self._langs)
        return not self._share_words and is_near_copy(source, target, rule.min_overlap)


def is_blank(text: str) -> bool:
    return not text.strip().strip("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff ")


def _whole(sides: tuple[str, str], of_source: bool, of_target: bool) -> Marks:
    return [(0, len(sides[0]))] * of_source, [(0, len(sides[1]))] * of_target


def _is_much_longer(source: str, target: str, rule: LengthMismatch) -> tuple[bool, bool]:
    ours, theirs = text_length(source), text_length(target)
    return ours > rule.max_ratio * (theirs + rule.slack), theirs > rule.max_ratio * (ours + rule.slack)


def _markup(text: str, rule: Markup) -> list[Span]:
    return (markup_spans(text) or [(0, len(text))]) if markup_share(text) > rule.max_share else []


def _loops(side: str, other: str, rule: Repetition) -> bool:
    repeats = loop_count(side, rule.min_repeats)
    return bool(repeats) and (repeats >= _ENDLESS * rule.min_repeats or not has_repeats(other))
