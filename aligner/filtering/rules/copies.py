"""Whether one side is the other again, untranslated."""

import re

from aligner.filtering.rules.codes.placeholders import without_placeholders
from aligner.text.languages import identifier
from aligner.text.languages.codes import base_language, script_group
from aligner.text.measures import UNSPACED
from aligner.text.normalization import fold

_HAS_UNSPACED = re.compile(f"[{UNSPACED}]")
_TOKENS = re.compile(rf"(?=([{UNSPACED}]{{2}}))|([^\s\d!-@\[-`{{-~\u2000-\u206f\u3000-\u303f{UNSPACED}]+)")
# Tags, addresses, file names and the like of 56g, which a translation keeps.
_CODES = re.compile(r"<[^<>]{1,500}>|(?<![!-;=?-~])[!-;=?-~]*?(?:[\d@/]|\.[a-z])[!-;=?-~]*")
_FEWEST_SHARED = 3
_ABBREVIATION = (
    r"(?:[A-Z]{2,4}s?|[a-z]{1,2}[A-Z]{1,3}|[A-Z]{2,4}v?\d{1,3}|(?:[a-zA-Z]\.){2,3})"  # URL, kB, IPv6, a.m.
)
_ABBREVIATIONS = re.compile(rf"\W*{_ABBREVIATION}(?:[ /-]{_ABBREVIATION})?[\s:：]*")
_ONE_WORD = re.compile(r"[^\W\d_]{2,40}[.:]?")
_LIKELIER = 1.1


def is_copy(source: str, target: str) -> bool:
    """The same text, but for case, spacing and punctuation."""
    ours, theirs = fold(source[:8])[:2], fold(target[:8])[:2]  # most pairs differ at once
    if not (ours.startswith(theirs) or theirs.startswith(ours)):
        return False
    return (fold(source) or source) == (fold(target) or target)


def needs_no_translation(text: str, source_lang: str, target_lang: str) -> bool:
    """An abbreviation, or one word that looks more like the target's language: `Status` in German."""
    text = without_placeholders(text).strip()
    if _ABBREVIATIONS.fullmatch(text):
        return True
    if not _ONE_WORD.fullmatch(text) or script_group(source_lang) != script_group(target_lang):
        return False
    guesses = identifier.probabilities(text)
    return guesses.get(base_language(target_lang), 0) > _LIKELIER * guesses.get(base_language(source_lang), 1)


def is_near_copy(source: str, target: str, min_overlap: float) -> bool:
    """Most words of one side stand in the other too. Names and numbers do so in any translation."""
    if not _may_overlap(source, target, min_overlap):
        return False
    ours, theirs = _tokens(source), _tokens(target)
    shared = ours & theirs
    if len(shared) < min_overlap * min(len(ours), len(theirs)):
        return False
    plain_shared, *plain = (sum(token == token.lower() for token in side) for side in (shared, ours, theirs))
    if not any(plain):  # a headline in capitals
        return len(shared) >= 2 * _FEWEST_SHARED
    return plain_shared >= max(_FEWEST_SHARED, min_overlap * min(plain))


def _may_overlap(source: str, target: str, min_overlap: float) -> bool:
    """A quick way out for most pairs."""
    if not source.isascii() and _HAS_UNSPACED.search(source) and _HAS_UNSPACED.search(target):
        return True
    ours, theirs = set(source.lower().split()), set(target.lower().split())
    return len(ours & theirs) >= max(2, min_overlap / 2 * min(len(ours), len(theirs)))


def _tokens(text: str) -> set[str]:
    """Words, or pairs of characters where words are not spaced."""
    prose = _CODES.sub(" ", without_placeholders(text))
    return {pair or word for pair, word in _TOKENS.findall(prose) if len(pair or word) > 1}
