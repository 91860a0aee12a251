"""HTML into stretches of text to translate, and back. The markup stays as it was, byte for byte."""

import html
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import regex

_ATTRIBUTES = r"""(?:=\s*"[^"]*+"|=\s*'[^']*+'|[^>])*+"""
_MARKUP = regex.compile(
    r"<!--.*?(?:-->|\Z)|<[!?][^>]*+>?"
    rf"|<(?P<raw>script|style|textarea)\b{_ATTRIBUTES}(?:>.*?(?:</(?P=raw)\s*>|\Z))?"
    rf"|<(?P<closes>/?)(?P<name>[a-z][\w:-]*+){_ATTRIBUTES}>?",
    regex.DOTALL | regex.IGNORECASE,
)
_KEPT = regex.compile(
    r"""(?i)<(?:code|kbd|pre|samp|svg|var)[\s>]|\stranslate=["']?no\b|[\s"'=]notranslate\b"""
)
_INLINE = regex.compile(
    "a|abbr|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|mark|q|s|samp|small|span|strike|strong"
    "|su[bp]|time|tt|u|var|wbr|g|x|b[px]|e[px]|[be]pt|ph|mrk|[a-z][0-9]+"  # the last are CAT tools' tags
)
_VOID = regex.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_SPACES = " \t\r\n\f"
# A tag goes through translation as a variable, named with a noncharacter so that no text can look like it.
_SIGN = "\ufdd2"
_VARIABLE = regex.compile(rf"(?P<before> ?)\{{{_SIGN}(?P<number>[0-9]+)\}}(?P<after> ?)")


class _Piece(NamedTuple):
    raw: str
    is_text: bool
    is_inline: bool
    depth: int = 0  # 1 opens an element and -1 closes one


@dataclass(frozen=True)
class _Stretch:
    lead: str
    core: list[_Piece]
    trail: str

    def text(self) -> str:
        parts = (
            html.unescape(piece.raw).replace(_SIGN, "") if piece.is_text else f"{{{_SIGN}{number}}}"
            for number, piece in enumerate(self.core)
        )
        return regex.sub(f"[{_SPACES}]+", " ", "".join(parts)).strip(" ")

    def filled(self, translation: str) -> str:
        if translation == self.text():
            return self.lead + "".join(piece.raw for piece in self.core) + self.trail
        translation = html.escape(translation, quote=False)
        found = [int(each["number"]) for each in _VARIABLE.finditer(translation)]
        tags = [number for number, piece in enumerate(self.core) if not piece.is_text]
        # Where the model has crossed tags, they take its places in their old order.
        order = iter(found if sorted(found) == tags and self._pairs(found) == self._pairs(tags) else tags)

        def tag(variable: regex.Match[str]) -> str:
            piece = (
                self.core[number] if (number := next(order, None)) is not None else _Piece("", False, True)
            )
            # Models space a variable like a word, and a tag hugs what it encloses.
            return (
                variable["before"] * (piece.depth >= 0) + piece.raw + variable["after"] * (piece.depth <= 0)
            )

        body = _VARIABLE.sub(tag, translation) + "".join(self.core[number].raw for number in order)
        first, last = self.core[0].raw, self.core[-1].raw
        indent, end = first[: -len(first.lstrip(_SPACES)) or None], last[len(last.rstrip(_SPACES)) :]
        return self.lead + indent + body + end + self.trail

    def _pairs(self, order: Sequence[int]) -> set[tuple[int, int]]:
        """Which tag closes which."""
        opened, pairs = [], set()
        for number in order:
            if self.core[number].depth > 0:
                opened.append(number)
            elif self.core[number].depth < 0:
                pairs.add((opened.pop() if opened else -1, number))
        return pairs


class Page:
    """Blocks are translated apart. Inline tags move with their words."""

    def __init__(self, source: str) -> None:
        runs = groupby(_pieces(source), lambda piece: piece.is_inline)
        self._stretches = [_stretch(list(pieces)) for _, pieces in runs]

    def texts(self) -> list[str]:
        return [stretch.text() for stretch in self._stretches if stretch.core]

    def filled(self, translations: Iterator[str]) -> str:
        """Takes one translation for each of `texts`."""
        return "".join(
            each.filled(next(translations)) if each.core else each.lead for each in self._stretches
        )


def _stretch(pieces: list[_Piece]) -> _Stretch:
    """Tags around all of the text stay out of it, so that the memory finds `<b>Save</b>` under `Save`."""
    raws = [piece.raw for piece in pieces]
    filled = [number for number, piece in enumerate(pieces) if piece.is_text and piece.raw.strip()]
    if not filled:
        return _Stretch("".join(raws), [], "")
    start, end = filled[0], filled[-1] + 1
    if len(filled) > 1 or not all(piece.depth or piece.is_text for piece in pieces):
        start, end = 0, len(pieces)
    return _Stretch("".join(raws[:start]), pieces[start:end], "".join(raws[end:]))


def _pieces(source: str) -> Iterator[_Piece]:
    end = 0
    while found := _MARKUP.search(source, end):
        if found.start() > end:
            yield _Piece(source[end : found.start()], is_text=True, is_inline=True)
        name, depth, end = (found["name"] or "").lower(), _depth(found), found.end()
        if depth > 0 and _KEPT.search(found[0]):
            depth, end = 0, _end_of_element(source, name, end)
        is_inline = bool(_INLINE.fullmatch(name)) or found[0].startswith("<!--")
        yield _Piece(source[found.start() : end], False, is_inline, depth)
    if end < len(source):
        yield _Piece(source[end:], is_text=True, is_inline=True)


def _depth(tag: regex.Match[str]) -> int:
    if not tag["name"] or _VOID.fullmatch(tag["name"].lower()) or tag[0].endswith("/>"):
        return 0
    return -1 if tag["closes"] else 1


def _end_of_element(source: str, name: str, start: int) -> int:
    depth = 1
    for tag in _MARKUP.finditer(source, start):
        if (tag["name"] or "").lower() == name and not (depth := depth + _depth(tag)):
            return tag.end()
    return len(source)
