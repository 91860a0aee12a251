"""The numbers of clauses, headings and list items, which a translation often lacks or counts otherwise."""

import re
from collections import defaultdict
from collections.abc import Sequence
from string import ascii_letters
from typing import NamedTuple

from aligner.formats.documents.blocks import Block

Value = tuple[int, ...]  # the same for "2.", "b)" and "二、"

_HAN_DIGITS = "一二三四五六七八九"
_HAN_VALUES = {digit: value for value, digit in enumerate(_HAN_DIGITS, 1)}
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
_HAN_NUMBER = f"[{_HAN_DIGITS}]?十[{_HAN_DIGITS}]?|[{_HAN_DIGITS}]"
_NUMBER = re.compile(
    r"(?:(?P<dotted>\d{1,2}(?:\.\d{1,3})+)\.?(?![\d%.,])"
    rf"|[(（]?(?P<marked>\d{{1,3}}|[a-zA-Z]|[ivx]{{2,4}}|[IVX]{{2,4}}|{_HAN_NUMBER})(?:[)）、]|[.．](?![\dA-Za-z]))"
    r"|(?P<bare>\d{1,2})(?= ))\s*(?=\S)"
)
# Such as Article 2, or 第二条.
_NAMED_NUMBER = re.compile(rf"(?:第 ?|[^\W\d]+ |§ ?)?(\d{{1,3}}(?:\.\d{{1,3}})*|{_HAN_NUMBER})")
_UNIT = re.compile(r"[a-zµμ°]|[KMGT]?[BWV]\b|[万亿倍元米克升吨毫厘千个岁度年月日]|公[里斤]|小时|分钟")


class ClauseNumber(NamedTuple):
    value: Value
    length: int  # of its text, with the space after it

    def opens(self, sentence: str) -> bool:
        """Whether the sentence begins with this number, however it is written."""
        return self.value in _opening_values(sentence)


def clause_numbers(blocks: Sequence[Block], paragraphs: Sequence[str]) -> list[ClauseNumber | None]:
    """Of the blocks, whose repaired texts are given.

    A typed number counts only if the document has one next to it in the count, so "3.5 million" does not.
    """
    found = [_NUMBER.match(paragraph) for paragraph in paragraphs]
    # Letters keep a count of their own.
    known: defaultdict[bool, set[Value]] = defaultdict(set)
    for each in filter(None, found):
        known[_is_letter(each)].add(_typed_value(each))
    numbers: list[ClauseNumber | None] = []
    for block, paragraph, typed in zip(blocks, paragraphs, found, strict=True):
        if block.label and paragraph:
            numbers.append(ClauseNumber(next(iter(_opening_values(paragraph)), ()), len(block.label) + 1))
        elif typed and _is_counted(typed, block, known[_is_letter(typed)]):
            numbers.append(ClauseNumber(_typed_value(typed), typed.end()))
        else:
            numbers.append(None)
    return numbers


def _opening_values(sentence: str) -> list[Value]:
    typed, named = _NUMBER.match(sentence), _NAMED_NUMBER.match(sentence)
    return [*([_typed_value(typed)] if typed else []), *([_value(named[1])] if named else [])]


def _is_letter(typed: re.Match[str]) -> bool:
    return bool(typed["marked"]) and typed["marked"][0] in ascii_letters


def _typed_value(typed: re.Match[str]) -> Value:
    return _value(typed["dotted"] or typed["marked"] or typed["bare"])


def _value(number: str) -> Value:
    if number[0].isdecimal():
        return tuple(map(int, number.split(".")))
    if not number.isascii():
        tens, ten, units = number.rpartition("十")
        return ((10 * _HAN_VALUES.get(tens, 1) if ten else 0) + _HAN_VALUES.get(units, 0),)
    number = number.lower()
    return (_ROMAN.index(number) + 1 if number in _ROMAN else ord(number[0]) - ord("a") + 1,)


def _is_counted(typed: re.Match[str], block: Block, known: set[Value]) -> bool:
    value = _typed_value(typed)
    *parent, last = value
    if not typed["marked"] and len(value) < 3 and _UNIT.match(typed.string, typed.end()):
        return False  # as in "1.5 litres"
    if typed["bare"] and block.kind != "heading":
        return (*value, 1) in known
    if typed["marked"] and typed["marked"].isupper() and block.kind == "paragraph" and typed[0][1] == ".":
        return False  # as in "A. Smith"
    near = {(*parent, last - 1), (*parent, last + 1), (*value, 1), tuple(parent)}
    near |= {(value[0] - 1, 0), (value[0] + 1, 0)} if last == 0 else set()
    return len(value) > 2 or not known.isdisjoint(near)
