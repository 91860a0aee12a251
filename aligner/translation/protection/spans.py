"""Text with protected spans: inline codes, glossary terms, URLs and all else that a model must not change.

`as_string` turns text with inline codes into a string that can be translated, and `restored` turns it back.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import regex

from aligner.formats.documents.blocks import AnyCode, Code
from aligner.formats.documents.blocks import joined as joined

# In a string, a code is a variable: its depth, its number and what a reader sees of it. All three are spelt
# in noncharacters, so that no text looks like one, and nothing takes a part of one for a word or a figure.
_SIGNS = {0: "\ufdd2", 1: "\ufdd3", -1: "\ufdd4"}
_DEPTHS = {sign: depth for depth, sign in _SIGNS.items()}
_HEXADECIMAL, _DIGITS = "0123456789abcdef", "".join(map(chr, range(0xFDE0, 0xFDF0)))
_TO_DIGITS, _FROM_DIGITS = str.maketrans(_HEXADECIMAL, _DIGITS), str.maketrans(_DIGITS, _HEXADECIMAL)
VARIABLE = regex.compile("\\{[\ufdd2-\ufdd4][\ufde0-\ufdef]+\\}")
MARK = regex.compile("\\{[\ufdd2-\ufdd4][\ufde0-\ufdef]{8}\\}")  # a variable of which a reader sees nothing
_SIGN = regex.compile("[\ufdd2-\ufdd4]")
_SPACED_VARIABLE = regex.compile(f"(?P<before> ?)(?P<variable>{VARIABLE.pattern})(?P<after> ?)")


@dataclass(frozen=True, slots=True)
class Span(Code):
    """A code that translation itself puts into a sentence. `raw` is the text that it stands for."""

    is_term: bool = False  # it is in the target language already


Part = str | Span
Protected = tuple[Part, ...]


def plain(text: Iterable[str | Code]) -> str:
    return "".join(part if isinstance(part, str) else part.raw for part in text)


def as_string(text: Sequence[str | Code]) -> str:
    return "".join(
        _SIGN.sub("", part) if isinstance(part, str) else _variable(number, part)
        for number, part in enumerate(text)
    )


def _variable(number: int, code: Code) -> str:
    name = f"{number:08x}{code.text.encode(errors='replace').hex()}"
    return f"{{{_SIGNS[code.depth]}{name.translate(_TO_DIGITS)}}}"


def code_of(variable: str) -> Code:
    """With the variable itself as its raw form."""
    text = bytes.fromhex(variable[10:-1].translate(_FROM_DIGITS)).decode(errors="replace")
    return Code(variable, _DEPTHS[variable[1]], text)


def located_codes(segment: str) -> Iterator[tuple[int, Code]]:
    """Each variable's code, and its place in `without_codes(segment)`."""
    hidden = 0
    for variable in VARIABLE.finditer(segment):
        code = code_of(variable[0])
        yield variable.start() - hidden, code
        hidden += len(variable[0]) - len(code.text)


def without_codes(segment: str) -> str:
    """What a reader sees of a string from `as_string`."""
    return VARIABLE.sub(lambda variable: code_of(variable[0]).text, segment)


def restored(text: Sequence[str | AnyCode], translation: str) -> tuple[str | AnyCode, ...]:
    """The translation of `as_string(text)`, with each of the text's codes in it exactly once."""
    codes = {number: part for number, part in enumerate(text) if not isinstance(part, str)}
    numbers = {_variable(number, code): number for number, code in codes.items()}
    variables = list(_SPACED_VARIABLE.finditer(translation))
    found = [numbers.get(variable["variable"], -1) for variable in variables]
    is_sound = sorted(found) == list(codes) and _nesting(found, codes) == _nesting(codes, codes)
    # Where the model has lost or crossed codes, they fill its places in their old order.
    ordered = iter(found if is_sound else codes)
    parts: list[str | AnyCode] = []
    end = 0
    for variable in variables:
        parts.append(translation[end : variable.start()])
        if (number := next(ordered, None)) is None:
            parts.append(variable["before"] or variable["after"])
        else:
            before, after = _spaces(variable, codes[number], text[number - 1] if number else "")
            parts += [before, codes[number], after]
        end = variable.end()
    return joined([*parts, translation[end:], *(codes[number] for number in ordered)])


def _spaces(variable: regex.Match[str], code: Code, previous: str | Code) -> tuple[str, str]:
    """A pair of codes touches what it encloses. A picture or a note's mark is spaced as it was."""
    before, after = variable["before"], variable["after"]
    if code.depth:
        return (before or after, "") if code.depth > 0 else ("", after or before)
    if not code.text and variable.start() and isinstance(previous, str) and previous.endswith(" "):
        return " ", after
    return before, after


def _nesting(order: Iterable[int], codes: Mapping[int, Code]) -> tuple[set[tuple[int, int]], list[int]]:
    """Which code closes which when they come in this order, and the codes whose partners are elsewhere."""
    opened, pairs, unopened = [], set(), []
    for number in order:
        if codes[number].depth > 0:
            opened.append(number)
        elif codes[number].depth < 0 and opened:
            pairs.add((opened.pop(), number))
        elif codes[number].depth < 0:
            unopened.append(number)
    return pairs, unopened + opened
