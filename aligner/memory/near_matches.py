"""Fitting a stored translation to a text of the same shape as its source. In doubt, there is no result."""

from collections import Counter
from contextlib import suppress
from functools import cache
from re import Match

import regex
from babel import Locale, UnknownLocaleError
from babel.numbers import get_decimal_symbol, get_group_symbol, parse_decimal

from aligner.memory.keys import SLOT, normal_form, split_end
from aligner.text.languages.codes import base_language, script_of
from aligner.text.numbers.mentions import in_words

_OTHER_SEPARATORS = str.maketrans(".,", ",.")
# An ending that is written on to a figure, as in 1er, 3'te and 5-й, may depend on how the figure is spoken.
_ENDING = regex.compile(r"['’:-]?[\p{L}--[\p{Han}\p{Hiragana}\p{Katakana}]]+", regex.V1)
_HALF_OF_DAY = regex.compile(
    r"(?i)[0-9.:]+ ?[ap]\.?m\b|(?<=(?:[上中下]午|[早晚]上|凌晨|午[前後]|오[전후]) ?)"
)
# Contracts give a figure in words too: `trente (30) jours`, `30 (dreißig) Tage`.
_BRACKETED = regex.compile(r"(?<=\p{L} ?[(（])[0-9.,]+[)）]|[0-9.,]+ ?[(（]\p{L}")
_FILLED_IN_ORDER = regex.compile(r"%[^($]+|\{(?:[:!].*)?\}")
_INDEFINITE_ARTICLE = regex.compile(r"(?ir)\b(?:an?|az) ")
_NEXT_WORD = regex.compile(r"[\s-]*\p{L}")
_CASED_WORD = regex.compile(r"(?P<after_figure>[0-9] ?)?(?P<word>[\p{Lu}\p{Ll}\p{Lt}\p{M}]+)")
_ADDRESS = regex.compile(r"://|www\.|\w@\w|</?\w|&\w+;")
# A unit or a symbol, such as mW and mg; or an English word that a capital makes a name.
_CASE_HAS_MEANING = regex.compile(
    r".*\p{Ll}\p{Lu}.*|(?i:[b-df-hj-np-tv-xz]{2,}|march|may|august|polish|china|turkey)"
)
_LONGEST_ACRONYM, _LONGEST_SMALL_WORD = 4, 3
_NOUNS_HAVE_CAPITALS = {"de", "gsw", "lb"}
_DOTS_ITS_CAPITALS = {"az", "tr"}

_NARROW = str.maketrans("。：；，！", ".:;,!")
_WIDE = str.maketrans(".:;,!", "。：；，！")
_MARKS = {"", ".", ":", ";", ",", "!", "…"}
_SCRIPTS_WITH_LATIN_MARKS = {"Latn", "Cyrl", "Hebr", "Kore", "Geor"}


class _DoubtError(Exception):
    pass


def adapted(text: str, source: str, target: str, source_lang: str, target_lang: str) -> str | None:
    """The translation of `text`, if `target` translates `source` and the difference is safe to carry over."""
    (new, new_end), (old, old_end) = split_end(normal_form(text)), split_end(normal_form(source))
    try:
        target = _with_case(target, _without_slots(old), _without_slots(new), target_lang)
        target = _with_slots(target, old, new, source_lang, target_lang)
        return _with_end(target, _mark(old_end), _mark(new_end), target_lang)
    except _DoubtError:
        return None


def _require(condition: object) -> None:
    if not condition:
        raise _DoubtError


def _with_slots(target: str, old: str, new: str, source_lang: str, target_lang: str) -> str:
    """With the new text's figures and variables."""
    slots = list(SLOT.finditer(old))
    pairs = list(zip((slot[0] for slot in slots), (slot[0] for slot in SLOT.finditer(new)), strict=True))
    if all(before == after for before, after in pairs):
        return target
    # Where two equal figures become unequal, nothing shows which is which in the translation.
    _require(len(set(pairs)) == len(changes := dict(pairs)))
    in_source = {slot[0]: slot for slot in slots}
    parts, seen, end = [], Counter[str](), 0
    for slot in SLOT.finditer(target):
        is_localised = bool(slot["figure"]) and slot[0] not in changes
        before = slot[0].translate(_OTHER_SEPARATORS) if is_localised else slot[0]
        _require(before in changes)  # or it may be worked out from one that changes, as km are from miles
        after = changes[before]
        if slot["figure"] and after != before:
            _check_figure(in_source[before], slot, after, source_lang, target_lang)
        parts += [target[end : slot.start()], after.translate(_OTHER_SEPARATORS) if is_localised else after]
        seen[before] += 1
        end = slot.end()
    counts = Counter(before for before, after in pairs if before != after)
    _require(all(seen[before] == count for before, count in counts.items()))
    # Nothing but its place tells one %s from another, so the translation must have them in the same order.
    unnamed = [before for before, after in pairs if _FILLED_IN_ORDER.fullmatch(after)]
    _require([slot[0] for slot in SLOT.finditer(target) if slot[0] in unnamed] == unnamed)
    return "".join([*parts, target[end:]])


def _check_figure(old: Match[str], written: Match[str], new: str, source_lang: str, target_lang: str) -> None:
    """That `new` can stand where the translation has `written` for the source's figure `old`."""
    source, target = _locale(source_lang), _locale(target_lang)
    if _separators(old[0]) != _separators(new):
        _require(all(symbol(source) == symbol(target) for symbol in (get_decimal_symbol, get_group_symbol)))
    own_ending, ending = (_ENDING.match(each.string, each.end()) for each in (old, written))
    _require(not ending or (own_ending and own_ending[0].casefold() == ending[0].casefold()))
    _require(not any(_HALF_OF_DAY.match(each.string, each.start()) for each in (old, written)))
    _require(not _is_also_in_words(written))
    if target.language in ("en", "hu"):
        _require(not _INDEFINITE_ARTICLE.match(written.string, 0, written.start()))

    def needs_other_forms(locale: Locale) -> bool:
        with suppress(ValueError):  # a time, or a clause's number, counts nothing
            return len({locale.plural_form(parse_decimal(each, source)) for each in (old[0], new)}) > 1
        return False

    # A figure is a mere label where no word follows it, and the source's words did not change with it.
    is_label = needs_other_forms(source) and not _NEXT_WORD.match(written.string, written.end())
    _require(is_label or not needs_other_forms(target))


def _separators(figure: str) -> list[tuple[str, bool]]:
    """Each with whether three digits follow it, since it may then be read in two ways."""
    return [(mark, len(digits) == 3) for mark, digits in regex.findall("([.,:])([0-9]+)", figure)]


def _is_also_in_words(figure: Match[str]) -> bool:
    text, digits = figure.string, regex.sub("[.,]", "", figure[0])
    values = {value for mention in in_words(text) for value in mention.values}
    return bool(_BRACKETED.match(text, figure.start())) or (digits.isdigit() and float(digits) in values)


@cache
def _locale(lang: str) -> Locale:
    try:
        return Locale.parse(base_language(lang))
    except (UnknownLocaleError, ValueError):
        raise _DoubtError from None


def _without_slots(text: str) -> str:
    return SLOT.sub(lambda slot: "0" if slot["figure"] else "_", text)


def _with_case(target: str, old: str, new: str, lang: str) -> str:
    """Case may be a matter of style, or make another word: `us` and `US`, `mW` and `MW`."""
    if old == new:
        return target
    old_words, new_words = (list(_CASED_WORD.finditer(each)) for each in (old, new))
    _require(old.casefold() == new.casefold() and len(old_words) == len(new_words))
    changes = [(a, b) for a, b in zip(old_words, new_words, strict=True) if a[0] != b[0]]
    _require(changes and not _ADDRESS.search(old) and base_language(lang) not in _DOTS_ITS_CAPITALS)
    _require(not any(a["after_figure"] and len(a["word"]) <= _LONGEST_ACRONYM for a, _ in changes))
    _require(not any(_CASE_HAS_MEANING.fullmatch(each["word"]) for change in changes for each in change))
    if old.isupper() or new.isupper():
        _require(sum(len(a["word"]) for a, _ in changes) > _LONGEST_ACRONYM)
        if new.isupper():
            return regex.sub(
                f"{SLOT.pattern}|(?P<letter>.)", lambda c: c[0].upper() if c["letter"] else c[0], target
            )
        # Among capitals, `US` may have been `us`.
        _require(not any(each["word"][1:].isupper() for each in new_words))
        _require(not _CASED_WORD.search(_without_slots(target)))
        return target
    _require(all(a["word"][1:] == b["word"][1:] for a, b in changes))
    if inner := [a["word"] for a, _ in changes if a.start()]:
        kept = {each["word"] for each in _CASED_WORD.finditer(target)}
        _require((_is_title(old) or _is_title(new)) and kept.isdisjoint(inner))
    if old[0] == new[0] or not (first := _CASED_WORD.match(target)):
        return target
    if new[0].isupper():
        return target[0].upper() + target[1:] if first["word"].islower() else target
    is_name = first["word"] == "I" or first["word"] in {each["word"] for each in new_words}
    keeps_capital = is_name or base_language(lang) in _NOUNS_HAVE_CAPITALS or not first["word"].istitle()
    return target if keeps_capital else target[0].lower() + target[1:]


def _is_title(text: str) -> bool:
    words = [each["word"] for each in _CASED_WORD.finditer(text)]
    return text[0].isupper() and all(word[0].isupper() or len(word) <= _LONGEST_SMALL_WORD for word in words)


def _mark(end: str) -> str:
    return regex.sub(r"\.{3}|…+", "…", end.translate(_NARROW))


def _with_end(target: str, old: str, new: str, lang: str) -> str:
    if old == new:
        return target
    body, end = split_end(target)
    _require({old, new} <= _MARKS and _mark(end) in (old, new, "") and not regex.search(r"[?？]$", body))
    if script_of(lang) in ("Hans", "Hant", "Jpan"):
        return body + ("、" if (lang, new) == ("ja", ",") else new.translate(_WIDE))
    # Spanish opens an exclamation with a mark too, and French spaces its tall marks.
    _require(script_of(lang) in _SCRIPTS_WITH_LATIN_MARKS and not (lang == "es" and "!" in (old, new)))
    return body + "\u00a0" * (lang == "fr" and new in (":", ";", "!")) + new
