"""Where sentences end inside a paragraph: sentencex proposes, with help on quotations and Chinese."""

import re
from collections.abc import Iterator

import sentencex

from aligner.text.languages.codes import UNDETERMINED, base_language
from aligner.text.measures import CLOSING_BRACKETS, HAN, KANA, QUOTES

# sentencex takes quadratic time on unspaced text, so it sees a window at a time.
_WINDOW, _LOOKAHEAD = 1500, 300
_CONTEXT = 40  # characters on each side of a stop that decide on it
_WITH_ENGLISH_ABBREVIATIONS = frozenset({UNDETERMINED, "en", "ja", "ko", "yue", "zh"})

# What sentencex is shown in place of the text. Each mask keeps the length, and so the offsets.
_MASKS = [
    (re.compile(pattern), mask)
    for pattern, mask in [
        (r"['’](?<=[A-Za-zÀ-ɏ].)(?=[A-Za-zÀ-ɏ])", "x"),
        # Speech that breaks off, and is followed by the next speaker's.
        (rf"[…—–](?=[”’」』][“‘「『{HAN}{KANA}]|[\"'”’] [\"'“‘])", "。"),
        # It never splits inside quotes, nor after a whole sentence in brackets.
        (rf"[{QUOTES}\s\ud800-\udfff]", " "),
        (r"(^|[.!?] {1,3}|[。！？] {0,3})[(（]([^()（）]{1,500}[.!?。！？] ?)[)）]", r"\1 \2 "),
        # It takes a digit after a full stop for a footnote, and a small letter for a continuation.
        (r"([。！？] {0,3})[\da-z]", r"\1X"),
        # It ends a sentence inside a name from a program: nn.Module, java.util.List, String.Format().
        (
            r"\.(?=[A-Z])(?:(?<=\b[a-z]{2}\.)(?<!\b(?:it|me|us|up|so|go|do|on|no)\.)|(?=[A-Z][a-z]+(?:[A-Z_(]|\.\w)))",
            "x",
        ),
        (r"(\b[a-z]+\.[a-z]+)\.(?=[A-Z][a-z])", r"\1x"),
        # It takes these for abbreviations: Maine, number, Illinois...
        (r"\b(me|[Nn]o|[Mm]ay|miss|OK|ID|ill|art|fed)\.(?= {1,4}[¿¡]?[A-ZÀ-Þ][a-zß-ÿ ])", r"\1!"),
    ]
]
_CLOSING = re.compile(
    rf"(?:[”’」』〞〟﹂﹄{re.escape(CLOSING_BRACKETS)}]|[{QUOTES}]{{1,3}}(?!\S)"
    r"|\s{1,2}(?:[»›](?!\w)|[」』]|[”’](?![\dA-Za-zÀ-ɏ])))*"
)
_SPEECH_VERBS = "(?:asked|said|cried|shouted|replied|answered|exclaimed|whispered|yelled|demanded|inquired)"
_AFTER_QUOTATION = re.compile(
    rf"\s*(?:[,;:，；：、]|と(?![てこきもにりっうなん])|って|(?:[A-Z][\w.-]*\s+){{1,3}}{_SPEECH_VERBS}\.)"
)
_NEXT_LETTER = re.compile(r"[\s—–-]*(\w)")
_WORD = re.compile(r"[^\W_]")
_LABEL = re.compile(r"\W*(?:\d{1,2}(?:\.\d{1,3})*|[IVX]{1,5}|[a-z])[.．]")
_GERMAN_ORDINAL = re.compile(
    r"(?i)\b(?:[aiv]m|vom|zu[mr]|beim|de[mnrs]|die|das|[ms]?eine?[mnrs]?)\s+\d{1,3}\.$"
)


def boundaries(paragraph: str, lang: str) -> Iterator[int]:
    """The offset after each sentence but the last, its closing quotes included."""
    language = "en" if base_language(lang) in _WITH_ENGLISH_ABBREVIATIONS else base_language(lang)
    masked = paragraph
    for pattern, mask in _MASKS:
        masked = pattern.sub(mask, masked)
    start = counted = straight_quotes = 0
    for stop in _stops(masked, language):
        straight_quotes += paragraph.count('"', counted, stop)
        counted = stop
        if stop <= start:
            continue
        # With no space around it, only counting tells whether a straight quote opens or closes.
        end = stop + (straight_quotes % 2 == 1 and paragraph.startswith('"', stop))
        if closing := _CLOSING.match(paragraph, end):
            end = closing.end()
        before, after = paragraph[max(start, stop - _CONTEXT) : stop], paragraph[end : end + _CONTEXT]
        if _is_boundary(before, after, end > stop, language):
            yield end
            start = end


def _stops(masked: str, language: str) -> Iterator[int]:
    """The position after each mark at which sentencex ends a sentence."""
    start = 0
    while start < len(masked):
        is_last = start + _WINDOW >= len(masked)
        resume = limit = len(masked) if is_last else start + _WINDOW - _LOOKAHEAD
        for found in sentencex.get_sentence_boundaries(language, masked[start : start + _WINDOW]):
            sentence = masked[start + found["start_index"] : start + found["end_index"]].rstrip()
            stop = start + found["start_index"] + len(sentence)
            if sentence and stop <= limit:
                yield stop
                resume = stop
        start = limit if is_last else resume


def _is_boundary(before: str, after: str, is_quoted: bool, language: str) -> bool:
    if len(after) < _CONTEXT and not _WORD.search(after):
        return False  # only an emoji or a mark is left
    if _LABEL.fullmatch(before) or (language == "de" and _GERMAN_ORDINAL.search(before)):
        return False
    if is_quoted and _AFTER_QUOTATION.match(after):
        return False
    # A small letter carries on from a quotation or a cry, unless the writer uses no capitals at all.
    following = _NEXT_LETTER.match(after)
    may_carry_on = before[-1] not in "。！？" and (is_quoted or (before[-1] != "." and not before.islower()))
    return not (may_carry_on and following and following[1].islower())
