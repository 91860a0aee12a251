"""The numbers of clauses, headings and list items, which a translation often lacks or counts otherwise."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_HAN_DIGITS = {digit: str(value) for value, digit in enumerate("一二三四五六七八九十", 1)}
_ORDINAL = rf"\d{{1,3}}|[a-zA-Z]|[ivx]{{2,4}}|[IVX]{{2,4}}|[{''.join(_HAN_DIGITS)}]"
_NUMBER = re.compile(
    rf"(?:(\d{{1,2}}(?:\.\d{{1,3}})+)\.?(?![\d%.,])|[(（]?({_ORDINAL})(?:[)）、]|[.．](?![\dA-Za-z])))\s*(?=\S)"
)
_ROMAN = {numeral: value for value, numeral in enumerate("i ii iii iv v vi vii viii ix x xi xii".split(), 1)}  # noqa: SIM905


class ClauseNumber(NamedTuple):
    value: tuple[int, ...]  # the same for "2.", "b)" and "二、"
    length: int  # of its text, with the space after it


def clause_numbers(openings: Sequence[str], labels: Sequence[str]) -> list[ClauseNumber | None]:
    """Of the paragraphs that open so. `labels` are the numbers that the format generated, where it did.

    A typed number counts only if the document has one next to it in the count, so "3.5 million" does not.
    """
    found = [_NUMBER.match(opening) for opening in openings]
    values = [_value(each[1] or each[2]) if each else () for each in found]
    known = set(values)
    numbers: list[ClauseNumber | None] = []
    for opening, label, each, value in zip(openings, labels, found, values, strict=True):
        if label and len(opening) > len(label) + 1:
            numbers.append(
                ClauseNumber(value or tuple(map(int, re.findall(r"\d{1,6}", label))), len(label) + 1)
            )
        elif each and _is_counted(value, known) and not _is_quantity(each, opening):
            numbers.append(ClauseNumber(value, each.end()))
        else:
            numbers.append(None)
    return numbers


def _value(number: str) -> tuple[int, ...]:
    number = _HAN_DIGITS.get(number, number).lower()
    if number[0].isdecimal():
        return tuple(map(int, number.split(".")))
    return (_ROMAN.get(number, 0) if len(number) > 1 or number == "i" else ord(number) - ord("a") + 1,)


def _is_counted(value: tuple[int, ...], known: set[tuple[int, ...]]) -> bool:
    *parent, last = value
    near = {(*parent, last - 1), (*parent, last + 1), (*value, 1), (value[0] - 1, 0), (value[0] + 1, 0)}
    return (
        len(value) > 2
        or not known.isdisjoint(near)
        or (last == 1 and bool(parent) and tuple(parent) in known)
    )


def _is_quantity(number: re.Match[str], opening: str) -> bool:
    """As in "1.5 litres" or "1.5 毫克"."""
    is_decimal = number[1] and number[0].count(".") == 1
    return bool(
        is_decimal
        and re.match(
            r"[a-zµμ°]|[KMGT]?[BWV]\b|[万亿倍元米克升吨毫厘千个岁度]|公[里斤]|小时|分钟",
            opening[number.end() :],
        )
    )
