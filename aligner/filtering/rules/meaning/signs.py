"""Whether a number has another sign on the other side: -20 against 20, or > 5 against < 5."""

import re
from collections.abc import Iterator

from aligner.filtering.evidence import Marks, Span
from aligner.filtering.rules.codes.tags import TAG
from aligner.text.measures import HAN_OR_KANA

_DASHES = "-−–—‐‑‒－﹣"
_ANY = re.compile(rf"[{_DASHES}](?<![0-9A-Za-z].)[$€£]?\d|[<>≤≥≦≧⩽⩾＜＞±−]|零下|minus ")
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_NOT_DIGITS = re.compile(r"\D")
_BEFORE, _AROUND = 30, 40  # characters

# What certainly is a minus. A hyphen may also open a line, join a range, or be part of a name.
_MINUS = re.compile(
    r"(?:(?<![\d%)])(?<![\d%)] )− ?|零下 ?|\bminus "
    r"|(?:(?<=[^\W\d][ \u00a0])|(?<=[:,=<>] )|(?<=[(\[`（：，=为為是于於至到在约約达達回]))[-－–])[$€£]?$"
)
_HYPHEN = re.compile(rf"(?:^|(?<=[\s{HAN_OR_KANA}]))[-－–]$")
_SIGNED_UNIT = re.compile(r" ?(?:[°º℃℉]|dB|[摄攝]氏)")
_RANGE_START = re.compile(r"\d ?[^\s\d至到,，=(\[`]{0,3} ?[-－–]$")
_ANY_MINUS = re.compile(rf"(?:[{_DASHES}▲△负負]|minus|零下) ?[$€£]?$")
_BRACKET = re.compile(r"(?<![\w`])\([$€£]?$")
_SAYS_NEGATIVE = re.compile(
    r"(?i)minus|negati|négati|below|under|\bsub|\bless|\bdown|drop|\bf[ae]ll|declin|decreas|reduc|réduc|\blos[st]"
    r"|\boff\b|discount|deficit|moins|dessous|baisse|menos|\bmeno\b|bajo|sotto|unter|rabatt|минус|ниже|мороз"
    r"|[负負减減降跌亏虧折]|零下|以下|マイナス|氷点下|영하|마이너스|تحت|سالب|ลบ|माइनस|नीचे"
)
_SAYS_EITHER_WAY = re.compile(
    r"(?i)±|\+ ?/? ?[-−–]|plus|más|плюс|about|around|approx|within|error|tolerance"
    r"|正[负負]|[误誤偏公]差|[约約]|左右|上下"
)
_COMPARISONS = {
    ">=": "≥|≧|⩾|>=",
    "<=": "≤|≦|⩽|<=",
    ">": "(?<![-=>])>|＞",
    "<": "(?<!<)<|＜",
    ">?": r"(?:greater|more|higher) than|(?<![不没未])(?:[大高多][于於]|超[过過])",
    "<?": r"(?:less|fewer|lower) than|(?<![不没未])[小低少][于於]",
}  # Words are vague about the number itself, so they have a question mark.
_COMPARISON = re.compile(f"(?:{'|'.join(f'({pattern})' for pattern in _COMPARISONS.values())})\\s?[-−$€£]?$")
_DENIES = re.compile(r"\bno\b|not\b|n['’]t|never|[不没沒未勿无無]")


def signs_disagree(source: str, target: str) -> Marks | None:
    if not (_ANY.search(source) or _ANY.search(target)):
        return None
    source, target = (TAG.sub(lambda tag: " " * len(tag[0]), text) for text in (source, target))
    ours, theirs = _figures(source), _figures(target)
    for digits in sorted(ours.keys() & theirs.keys()):
        if found := _clash(source, ours[digits], target, theirs[digits]):
            return [found[0]], [found[1]]
        if found := _clash(target, theirs[digits], source, ours[digits]):
            return [found[1]], [found[0]]
    return None


def _figures(text: str) -> dict[str, list[Span]]:
    places: dict[str, list[Span]] = {}
    for figure in _FIGURE.finditer(text):
        places.setdefault(_NOT_DIGITS.sub("", figure[0]), []).append(figure.span())
    return places


def _clash(text: str, places: list[Span], other: str, other_places: list[Span]) -> tuple[Span, Span] | None:
    """A sign that one text gives a figure, and the place of that figure in the other, which lacks it."""
    negative = [(sign.start(), end) for start, end in places if (sign := _minus(text, start, end))]
    if negative and len(bare := _unsigned(other, other_places)) > len(own := _unsigned(text, places)):
        # The other side may say it in words, unless this side has such words as well as its sign.
        in_words = [
            _is_near(_SAYS_NEGATIVE, *each) for each in ((other, bare[0][0]), (text, negative[0][1] - 1))
        ]
        is_lost = len(other_places) - len(bare) < len(places) - len(own)
        if is_lost and (not in_words[0] or (in_words[1] and text[negative[0][0]] in _DASHES)):
            return negative[0], bare[0]
    for start, end in places:
        if "±" in text[max(start - 2, 0) : start] and not any(
            _is_near(_SAYS_EITHER_WAY, other, place) for place, _ in other_places
        ):
            return (text.rindex("±", 0, start), end), other_places[0]
    ours, theirs = dict(_comparisons(text, places)), dict(_comparisons(other, other_places))
    if ours and theirs and not any(_may_agree(one, another) for one in ours for another in theirs):
        return next(iter(ours.values())), next(iter(theirs.values()))
    return None


def _unsigned(text: str, places: list[Span]) -> list[Span]:
    """Accountants write a loss in brackets."""
    return [
        (start, end)
        for start, end in places
        if not (
            _before(_ANY_MINUS, text, start) or (_before(_BRACKET, text, start) and text.startswith(")", end))
        )
    ]


def _minus(text: str, start: int, end: int) -> re.Match[str] | None:
    if _before(_RANGE_START, text, start):
        return None
    return _before(_MINUS, text, start) or (_SIGNED_UNIT.match(text, end) and _before(_HYPHEN, text, start))


def _comparisons(text: str, places: list[Span]) -> Iterator[tuple[str, Span]]:
    for start, end in places:
        if found := _before(_COMPARISON, text, start):
            kind = next(kind for kind, written in zip(_COMPARISONS, found.groups(), strict=True) if written)
            if "?" not in kind or not _is_near(_DENIES, text, start):
                yield kind, (found.start(), end)


def _may_agree(one: str, another: str) -> bool:
    return one[0] == another[0] if "?" in one + another else one == another


def _before(pattern: re.Pattern[str], text: str, start: int) -> re.Match[str] | None:
    return pattern.search(text, max(start - _BEFORE, 0), start)


def _is_near(pattern: re.Pattern[str], text: str, place: int) -> bool:
    return bool(pattern.search(text, max(place - _AROUND, 0), place + _AROUND))
