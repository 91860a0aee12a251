"""The numbers in a text that have a unit."""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from aligner.text.measures import HAN_OR_KANA, HANGUL
from aligner.text.numbers.units import Unit, unit_at_start, units_named
from aligner.text.numbers.words import CARDINALS, cjk_value

_UNSPACED = HAN_OR_KANA + HANGUL
_WORD = (
    r"[%％‰$＄€£￡¥￥₹₽℃℉]|[°º˚] ?[CFС]|per cent\b|pour cent\b|por ciento"
    rf"|[{_UNSPACED}]{{1,5}}|[^\W\d_{_UNSPACED}]++(?!['’](?!s\b)\w)"
)
_SCALE = r"(?i:thousand|[mb]ill?i[oó]n\w*|mill[oó]n\w*|milliard\w*|trillion|bn|mn|mio\.?|mrd\.?|млн|млрд)\b"
_CARDINAL = "|".join(CARDINALS)
_ENGLISH = rf"(?<![\w-])(?ai:(?:{_CARDINAL})(?:(?<=ty)[ -](?:{_CARDINAL}))?|an?(?<!half a)(?<!half an))\b"
_BETWEEN = (
    r"(?:de|degrees?|degrés|grados|Grad|square|sq\.?|cubic|metric|US|U\.S\.|more|full|straight|consecutive) "
    r"|d['’]|平方|立方|[个個](?=小|星|钟)"
)
_NUMERAL = "[一二两兩三四五六七八九十百零]"
_QUANTITY = re.compile(
    r"(?P<figure>\d{1,15}(?:[.,'’ \u00a0\u202f]\d{3}(?!\d)){0,5}(?:[.,]\d{1,15})?"
    # A lone 一 is in hundreds of words.
    rf"|{_ENGLISH}|(?<![\d点點几幾数數]|{_NUMERAL})(?!一(?!{_NUMERAL})|[百零]){_NUMERAL}{{1,6}})(?:st|nd|rd|th)?"
    rf"(?:\s?[多余餘]?(?P<scale>[百千]?[万萬亿億만억]+|{_SCALE}))?"
    rf"(?=(?P<gap>[\s-]?[多余餘]?(?:{_BETWEEN})?)(?P<unit>{_WORD})(?:\s?/\s?(?P<per>{_WORD}))?|)"
)
_BEFORE = re.compile(
    r"([$＄€£￡¥￥₹₽]|\b(?:USD|EUR|GBP|CNY|RMB|JPY|INR|CHF)|[百千]分之|[摄攝摂华華]氏)\s?-?$"
)
_RANGE = re.compile(r" ?(?:[-–~～至到或]|to|or|and) ?")
_YEAR = re.compile(r"(?:1[5-9]|20)\d\d")
_NOT_DIGITS = re.compile(r"\D")
_POWER = re.compile("sq|cubic|方")
_NO_UNITS: frozenset[Unit] = frozenset()


class Quantity(NamedTuple):
    figure: str
    is_scaled: bool  # by a word such as million
    units: frozenset[Unit]  # each that it may have
    per: frozenset[Unit]  # of mg/kg, the kg
    span: tuple[int, int]
    is_power: bool = False  # square or cubic

    @property
    def digits(self) -> str:
        return _NOT_DIGITS.sub("", self.figure)

    def has_figure_of(self, other: "Quantity") -> bool:
        if self.is_scaled or other.is_scaled:
            return self.digits.strip("0") == other.digits.strip("0")
        return self.digits == other.digits and not self.is_converted(other)

    def has_unit_of(self, other: "Quantity") -> bool:
        return bool(self.units & other.units) and not self._differs_in_per(other)

    def is_converted(self, other: "Quantity") -> bool:
        """The same amount in another unit, as 0.5 g is 500 mg."""
        if any(each.is_scaled or each.is_power for each in (self, other)) or self._differs_in_per(other):
            return False
        return any(
            ours.dimension == theirs.dimension and math.isclose(our_amount, their_amount)
            for ours, our_amount in self._amounts()
            for theirs, their_amount in other._amounts()
            if ours != theirs
        )

    def _differs_in_per(self, other: "Quantity") -> bool:
        return bool(self.per and other.per and not self.per & other.per)

    def _amounts(self) -> list[tuple[Unit, float]]:
        """The last mark in the figure may be a decimal one, or may part thousands."""
        *groups, last = _NOT_DIGITS.split(self.figure)
        values = [float(f"{''.join(groups)}.{last}")] if groups else []
        values += [float(self.digits)] if not groups or (len(last) == 3 and groups[0] != "0") else []
        return [(unit, value * unit.size) for unit in self.units if unit.size for value in values]


def quantities(text: str) -> list[Quantity]:
    found: list[Quantity] = []
    for number in reversed(list(_QUANTITY.finditer(text))):
        start, end = number.span()
        figure, (written, units) = _in_digits(number["figure"]), _unit(number["unit"] or "")
        if before := _BEFORE.search(text, max(start - 5, 0), start):
            is_scaled = bool(number["scale"]) or number["unit"] in ("k", "K", "m", "M", "b", "B")
            found.append(
                Quantity(figure, is_scaled, units_named(before[1]), _NO_UNITS, (before.start(), end))
            )
        elif units and not _is_date(figure, written):
            per_written, per = _unit(number["per"] or "")
            end = number.start("per") + len(per_written) if per else number.start("unit") + len(written)
            is_power = bool(_POWER.search(number["gap"])) or text.startswith(("²", "³", "2", "3"), end)
            found.append(Quantity(figure, bool(number["scale"]), units, per, (start, end), is_power))
        elif found and _RANGE.fullmatch(text, end, found[-1].span[0]) and not _YEAR.fullmatch(figure):
            found.append(found[-1]._replace(figure=figure, span=(start, end)))  # the 3 of "3 to 4 days"
    return found[::-1]


def _in_digits(figure: str) -> str:
    if figure[0].isdecimal():
        return figure
    if figure.isascii():
        return str(sum(CARDINALS.get(word, 1) for word in re.split("[ -]", figure.lower())))
    return f"{cjk_value(figure):.0f}"


def _is_date(figure: str, unit: str) -> bool:
    """The 1990s are no seconds, and 2018年 is no span of years."""
    if unit == "s":
        return figure.endswith("0")
    return bool(_YEAR.fullmatch(figure)) and any(each.dimension == "time" for each in _unit(unit)[1])


@lru_cache(maxsize=8192)
def _unit(word: str) -> tuple[str, frozenset[Unit]]:
    """The part of the word that names a unit, and the units that it may mean."""
    written = word.rstrip("²³") if word < "\u1100" or len(word) == 1 else unit_at_start(word)
    return written, units_named("".join(written.split())) if written else _NO_UNITS
