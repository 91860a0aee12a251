"""Signs that one side is no running text: wrong decoding, markup, loops."""

import re

import regex

from aligner.filtering.evidence import Span
from aligner.text.measures import text_length
from aligner.text.normalization import fold

# How the trailing bytes of UTF-8 look when read as Windows-1252 or Latin-1.
_TRAIL = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_SUSPECT = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xc2-\xef\ud800-\udfff\ufffd]")
_GARBLED = re.compile(
    "[\x00\ud800-\udfff\ufffd]"
    f"|â[€\x80]|ï»¿|ï¿½|ð[Ÿ\x9f]|[\xc2-\xef][\x80-\x84\x86-\x9f]"
    f"|[ÂÃ](?<![A-Z].){_TRAIL}|[ÂÃ]{_TRAIL}[a-z]|[ÄÅ](?<=[a-z].){_TRAIL}"
    f"|[Î-Û]{_TRAIL}[Î-Û]{_TRAIL}|[à-í]{_TRAIL}{{2}}[à-ï]{_TRAIL}"
)
_CONTROL = re.compile("[\x01-\x08\x0e-\x1f\x7f-\x84\x86-\x9f]")
_HIGH_BYTES = re.compile("[\xa1-\xff]{6,}")  # GBK or Windows-1251 read as Latin-1
_UTF8_IN_GBK = re.compile(rb"[\xe4-\xe9][\x80-\xbf]{2}(?:[\xe3-\xe9\xef][\x80-\xbf]{2}){3}")
_UTF8_IN_CYRILLIC = re.compile("Р[°±µ»ѕЅёє](?:[РС][^\\sА-я]){3}")

_MARKUP_START = re.compile(r"[<>{}\[\]|=*#_~^\\/@+&\u2190-\u2bff\U0001f000-\U0001faff]|www\.")
_MARKUP = re.compile(
    r"<[/!?]?[A-Za-z][^<>]{0,500}>|&#?\w{2,8};|(?:https?://|www\.)[!-~]+|\{[^{}]{0,200}[:;=][^{}]{0,200}\}"
    r"|[<>{}\[\]|=*#_~^\\/@+\u2190-\u2bff\U0001f000-\U0001faff]"
)
_LONGEST_COUNTED = 12  # characters of one tag or address: a long link does not make a sentence markup
_ALPHANUMERIC = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_HAS_ALPHANUMERIC = re.compile(r"[^\W_]")

_LONGEST_UNIT = 300
_SHORTEST_LOOP = 10
_PROBE = 4
_THRICE = re.compile(r"(\D.{0,40}?)\1\1")
_LETTER = re.compile(r"[^\W\d_]")


def is_garbled(text: str) -> bool:
    # One stray control character is common in good text from word processors.
    if _SUSPECT.search(text) and (
        _GARBLED.search(text)
        or len(_CONTROL.findall(text)) > 1
        or any(len(set(run)) > 4 for run in _HIGH_BYTES.findall(text))
    ):
        return True
    if text.isascii():
        return False
    return bool(
        "锟斤拷" in text
        or _UTF8_IN_CYRILLIC.search(text)
        or _UTF8_IN_GBK.search(text.encode("gbk", "replace"))
    )


def markup_share(text: str) -> float:
    """Tags, addresses and symbols, against letters and digits. Ordinary punctuation counts for neither."""
    if not _HAS_ALPHANUMERIC.search(text):
        return 1.0
    if not _MARKUP_START.search(text):
        return 0.0
    markup = sum(min(end - start, _LONGEST_COUNTED) for start, end in markup_spans(text))
    return markup / (markup + text_length("".join(_ALPHANUMERIC.findall(_MARKUP.sub("", text)))))


def markup_spans(text: str) -> list[Span]:
    return [found.span() for found in _MARKUP.finditer(text)]


def garbled_spans(text: str) -> list[Span]:
    """All of a garbled text, where no one place shows it."""
    if not is_garbled(text):
        return []
    return [found.span() for found in _GARBLED.finditer(text)] or [(0, len(text))]


def loop_count(text: str, at_least: int) -> int:
    """How often in a row a word or phrase stands, if its repeats fill a quarter of the text; else 0."""
    most = 0
    for probe in (len(text) // 4, len(text) // 2, 3 * len(text) // 4):  # such a loop covers one of these
        if text.count(text[probe : probe + _PROBE]) > 1:
            most = max(most, _repeats_at(text, probe))
    return most if most >= at_least else 0


def has_repeats(text: str) -> bool:
    """A lenient test, for the side that may have given cause for the other's loop."""
    return bool(_THRICE.search(fold(text)) or loop_count(text, 2))


def _repeats_at(text: str, probe: int) -> int:
    sample, low, high = text[probe : probe + _PROBE], max(0, probe - _LONGEST_UNIT), probe + _LONGEST_UNIT
    other = text.find(sample, low, high)
    while other >= 0:
        start, period = min(probe, other), abs(probe - other)
        unit = text[start : start + period]
        is_doubled = text.startswith(unit, start + period) or text.endswith(unit, 0, start)
        if period > 1 and is_doubled and _LETTER.search(unit):
            end = start + period
            while start > 0 and text[start - 1] == text[start - 1 + period]:
                start -= 1
            while end < len(text) and text[end] == text[end - period]:
                end += 1
            if end - start >= max(_SHORTEST_LOOP, len(text) / 4):
                period = max(2, (unit + unit).find(unit, 1))  # "ab" for "abab"
                return (end - start + 2) // period if period > 2 else (end - start) // period
        other = text.find(sample, other + 1, high)
    return 0
