"""Automatic numbers, as a word processor shows them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

_LEVEL_MARK = re.compile(r"%(\d+)%?")
_ROMAN = (
    (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"), (40, "XL"),
    (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
)  # fmt: skip
_SERIES = {"①": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳", "甲": "甲乙丙丁戊己庚辛壬癸"}


@dataclass(frozen=True, slots=True)
class Level:
    template: str = ""  # such as %1.%2, in which each mark stands for a level's number
    first_numeral: str = "1"  # how 1 is written: 1, 01, a, A, i, I, 一, ① or 甲; empty for no number
    start: int = 1
    is_legal: bool = False  # whether the levels above are shown in figures, however they are written
    restarts: bool = True


@dataclass
class ListCounter:
    counts: dict[int, int] = field(default_factory=dict)  # by level, from 1

    def restart(self, level: int, start: int) -> None:
        self.counts[level] = start - 1

    def next_label(self, level: int, levels: Mapping[int, Level]) -> str:
        own = levels.get(level, Level())
        for number in range(1, level):
            self.counts.setdefault(number, levels.get(number, own).start)
        self.counts[level] = self.counts.get(level, own.start - 1) + 1
        for number in [each for each in self.counts if each > level and levels.get(each, own).restarts]:
            del self.counts[number]

        def shown(mark: re.Match[str]) -> str:
            other = levels.get(int(mark[1]), own)
            count = self.counts.get(int(mark[1]), other.start)
            return _numeral(count, "1" if own.is_legal else other.first_numeral)

        return _LEVEL_MARK.sub(shown, own.template).strip()


def _numeral(number: int, first: str) -> str:
    match first:
        case "":
            return ""
        case "01":
            return f"{number:02}"
        case "a" | "A" if 0 < number < 800:
            return chr(ord(first) + (number - 1) % 26) * ((number - 1) // 26 + 1)
        case "i" | "I" if 0 < number < 4000:
            return _roman(number) if first == "I" else _roman(number).lower()
        case "一" if 0 < number < 1000:
            return _chinese(number)
        case "①" | "甲" if 0 < number <= len(_SERIES[first]):
            return _SERIES[first][number - 1]
    return str(number)


def _roman(number: int) -> str:
    letters = ""
    for worth, sign in _ROMAN:
        times, number = divmod(number, worth)
        letters += sign * times
    return letters


def _chinese(number: int) -> str:
    places = zip(f"{number:03}", ("百", "十", ""), strict=True)
    spelt = "".join(
        "零" if digit == "0" else "零一二三四五六七八九"[int(digit)] + unit for digit, unit in places
    )
    return re.sub("^一十", "十", spelt.strip("零"))
