"""The numbers in a text, each with every value that a right translation might give it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import zip_longest

from aligner.text.numbers.words import CJK_DIGITS, CJK_UNITS, cjk_value, english_numbers


@dataclass(slots=True)
class Mention:
    values: set[float]  # what is written: 1.200 is 1.2 or 1200
    variants: set[float] = field(default_factory=set)  # how else it may be put: 5 pm as 17, 1990 as 90
    estimates: tuple[float, ...] = ()  # in other units, where translators round
    parts: list[float] = field(default_factory=list)  # if it is a date, a time or a list after all
    is_firm: bool = True  # a translation has to repeat it
    span: tuple[int, int] = (0, 0)


_UNITS, _DIGITS = "".join(CJK_UNITS), "".join(CJK_DIGITS)
_FIGURE = r"\d{1,3}(?:[ '’，]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,]\d+)*"
_NUMBER = re.compile(
    rf"(?=\d)(?P<figure>{_FIGURE})(?P<units> ?[多余餘]?[{_UNITS}]+(?: ?\d[\d,]* ?[{_UNITS}]*)*)?"
)
_NUMERAL = re.compile(rf"[{_DIGITS}十拾廿卅百千万萬][{_DIGITS}{_UNITS}]*(?:[点點][{_DIGITS}]+[{_UNITS}]*)?")
_MEASURE_WORD = re.compile(
    "[个個名位人次年月日号號天周岁歲元美英欧歐公毫米克吨噸倍项項家件条條本张張只种種层層章页頁]|小[时時]|分[钟鐘]"
)
_DIGITS_IN_A_ROW = re.compile(f"[{_DIGITS}]{{2}}")
_LONGEST_NUMERAL = 60
_THOUSANDS = re.compile(r"\d{1,3}(?:[.,]\d{3})+")
_FULL_HOUR = re.compile(r"(?<=\d[:h：])00(?!\d)")
_IN_NAME = re.compile(r"(?<=[A-Za-z])|(?<=[A-Z]-)")  # G20, COVID-19
_OTHER_DIGITS = re.compile(r"[^\D0-9]|[٫٬．\u00a0\u2009\u202f]")
_SEPARATORS = {"٫": ".", "٬": ",", "．": "."}

_SCALES = {
    1e3: r"k\b|thousand|tausend|tsd|mil\b|mille\b|mila\b|тыс|тис|tys|tuhat|bin\b|ألف|آلاف|हज़?ार|พัน",
    1e4: r"หมื่น",
    1e5: r"lakh|लाख|แสน",
    1e6: r"mn?\b|mio|mln|mil+[ijh]?[oóõöy]|млн|миллион|εκατ|مليون|ملايين|मिलियन|ล้าน",
    1e7: r"crore|करोड",
    1e9: r"bn?\b|bil+[ih]|mil+[ijy]ard|mrd|mld|mds?\b|mil mil|млрд|миллиард|δισ|مليار|अरब|बिलियन|พันล้าน",
    1e12: r"tr?n\b|tril+[ih]|bill[oó]n|billionen|трлн|ล้านล้าน",
}
_SCALE_WORDS = {scale: re.compile(rf"[ -]?(?:{words})", re.I) for scale, words in _SCALES.items()}
_ANY_SCALE = re.compile(rf"[ -]?(?:{'|'.join(_SCALES.values())})", re.I)
_RANGE = re.compile(r" ?[-–—~～至到或] ?| [^\W\d]{1,4} ")

_CONVERSIONS = {
    "mile": (1.609, 1609, 3.22), "mph": (1.609,), "foot": (0.3048, 30.48), "feet": (0.3048, 30.48),
    "ft": (0.3048, 30.48), "inch": (2.54, 25.4), "yard": (0.9144,), "pound": (0.4536, 453.6, 0.907),
    "lb": (0.4536, 453.6, 0.907), "ounce": (28.35,), "oz": (28.35,), "stone": (6.35,),
    "acre": (0.4047, 4047, 6.07),
    "gallon": (3.785, 4.546), "square mile": (2.59,), "square f": (0.0929,), "sq": (0.0929, 2.59),
    "knot": (1.852,), "斤": (0.5, 500, 1.1), "里": (0.5, 0.31), "亩": (0.0667, 0.165), "畝": (0.0667, 0.165),
    "hour": (60, 1 / 24), "day": (24, 1 / 7), "week": (7,), "month": (1 / 12, 30), "year": (12,),
}  # fmt: skip
_CONVERTIBLE = re.compile(rf"[ -]?({'|'.join(_CONVERSIONS)})")
_FAHRENHEIT = re.compile(r" ?(?:[°º] ?F|F\b|℉|-?degree|s\b)")
_CLOCK = re.compile(r"[:.：]\d\d| ?(?:[ap]\.?m\b|o.clock|h|uhr|[点點时時시])", re.I)
_TENTHS = re.compile(" ?[折成割]")
_BUDDHIST_ERA = 543
_ERAS = {"民国": 1911, "民國": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}


def plain_digits(text: str) -> str:
    """The text with every script's digits and separators as ASCII ones."""
    if text.isascii():
        return text
    return _OTHER_DIGITS.sub(lambda c: _SEPARATORS.get(c[0]) or str(unicodedata.digit(c[0], " ")), text)


def in_figures(text: str) -> list[Mention]:
    numbers = [number for number in _NUMBER.finditer(text) if not _FULL_HOUR.match(text, number.start())]
    mentions = []
    for number, following in zip_longest(numbers, numbers[1:]):
        # In "3 to 4 million" and "2-3 inches", the second number's words count for the first too.
        in_range = following and _RANGE.fullmatch(text, number.end(), following.start())
        mentions.append(_figure(text, number, following if in_range else number))
    return mentions


def _figure(text: str, number: re.Match[str], last: re.Match[str]) -> Mention:
    figure, start = number["figure"], number.start()
    faces = _readings(figure)
    scaled = _rounded(face * scale for face in faces for scale in _scales(text, last))
    mention = Mention(faces, is_firm=not _IN_NAME.match(text, start), span=number.span())
    if units := number["units"]:
        mention.values = _rounded([cjk_value(re.sub("[, ，'’]", "", number[0])[:_LONGEST_NUMERAL])])
        if units.strip() in "百千兆조만":  # also in 千克, 兆瓦 and 조 (article)
            mention.variants = faces
    elif last is number:
        mention.values = faces | scaled
    else:
        mention.variants = scaled
    groups = re.split(r"\D", number[0].strip(_UNITS + " "))
    if len(groups) > 1 and not _THOUSANDS.fullmatch(figure):
        mention.parts = [float(group) for group in groups if group.strip("0")]
    mention.variants |= _rounded(_variants(figure, text, start, last.end()))
    mention.estimates = _estimates(mention.values, text, last.end())
    return mention


def in_words(text: str) -> list[Mention]:
    mentions = [
        Mention(set(values), is_firm=is_firm, span=span) for values, is_firm, span in english_numbers(text)
    ]
    for numeral in _NUMERAL.finditer(text):
        written, (start, end) = numeral[0][:_LONGEST_NUMERAL], numeral.span()
        is_count = written[0] not in "百千万萬" and bool(_MEASURE_WORD.match(text, end))
        if written == "一" and not is_count:
            continue  # it is in hundreds of words
        value = cjk_value(written)
        is_firm = value > 2 and is_count and not text.endswith(("数", "數", "几", "幾"), 0, start)
        variants = _rounded(_variants(f"{value:.0f}", text, start, end))
        mention = Mention(_rounded([value]), variants, is_firm=is_firm, span=(start, end))
        mention.variants |= {cjk_value(part) for part in re.split("[点點]", written)}
        if _DIGITS_IN_A_ROW.search(written) and value < 1000:  # several in one: 三四个, 十四五, 六七十
            mention.is_firm = False
            several = [*written, written[:-1], written[1:], written[0] + written[2:]]
            mentions += [Mention({cjk_value(one)}, is_firm=False) for one in several]
        mention.estimates = _estimates([value], text, end)
        mentions.append(mention)
    if "半" in text:
        mentions.append(Mention({0.5, 6, 30, 50}, is_firm=False))
    return mentions


def _readings(figure: str) -> set[float]:
    """Either mark may be the decimal one, as files do not keep to their language's custom."""
    if figure.isdigit():
        return {float(figure)}
    *groups, last = re.split(r"\D", figure)
    as_whole, as_decimal = float("".join(groups) + last), float(f"{''.join(groups)}.{last}")
    if len(last) != 3 or groups[0] == "0":
        return {as_decimal}
    return {as_whole} if last.endswith("00") else {as_whole, as_decimal}


def _variants(figure: str, text: str, start: int, end: int) -> Iterator[float]:
    groups = re.split(r"\D", figure)
    first = float(groups[0])
    if first <= 24 and len(groups) <= 2:
        # Swahili counts the hours from dawn.
        is_swahili = text.endswith(("saa ", "Saa "), 0, start)
        shifts = (6, -6, 18) if is_swahili else (12, -12) if _CLOCK.match(text, end) else ()
        minutes = float(f"0.{groups[-1]}") if len(groups) == 2 else 0
        yield from (first + shift + extra for shift in shifts for extra in (0, minutes))
    if len(figure) == 4 and 1000 <= first < 2600:
        yield first % 100
        if first % 100 == 0 or text.startswith(("s", "'s", "’s"), end):
            yield first // 100 + 1  # the 1990s are in the 20th century
        yield first + _BUDDHIST_ERA
    if first < 130 and text.endswith(tuple(_ERAS), 0, start):
        yield first + _ERAS[text[start - 2 : start]]
    if _TENTHS.match(text, end):
        for share in _readings(figure):
            percent = share * 10 if share < 10 else share
            yield from (percent, 100 - percent)


def _scales(text: str, number: re.Match[str]) -> list[float]:
    if number["units"]:
        return [cjk_value(number["units"][:_LONGEST_NUMERAL])]
    if not _ANY_SCALE.match(text, number.end()):
        return []
    return [scale for scale, words in _SCALE_WORDS.items() if words.match(text, number.end())]


def _estimates(values: Iterable[float], text: str, end: int) -> tuple[float, ...]:
    if unit := _CONVERTIBLE.match(text, end):
        return tuple(value * factor for value in values for factor in _CONVERSIONS[unit[1]])
    if _FAHRENHEIT.match(text, end):  # a temperature, or a difference of two
        return tuple(abs(value - zero) / 1.8 for value in values for zero in (32, 0))
    return ()


def _rounded(values: Iterable[float]) -> set[float]:
    """So that 1.1 * 1e6 is 1100000."""
    return {float(f"{value:.14g}") for value in values}
