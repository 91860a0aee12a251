"""HTML into stretches of text to translate, and back. The markup stays as it was, byte for byte."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import regex

from aligner.translation.protection.spans import Part, Protected, Span, as_string, plain, restored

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
    "(?i)<!--|</?(?:a|abbr|b|bd[io]|big|cite|code|data|del|dfn|em|font|i|img|ins|kbd|mark|q|s|samp|small|span"
    "|strike|strong|su[bp]|time|tt|u|var|wbr"
    r"|g|x|b[px]|e[px]|[be]pt|ph|mrk|[a-z][0-9]+)(?![\w:-])"  # these are CAT tools' tags
)
_VOID = regex.compile("area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr")
_SPACES = " \t\r\n\f"


@dataclass(frozen=True)
class _Stretch:
    lead: str
    core: Protected  # its strings are still HTML, with their entities
    trail: str

    def text(self) -> str:
        unescaped = tuple(html.unescape(part) if isinstance(part, str) else part for part in self.core)
        return regex.sub(f"[{_SPACES}]+", " ", as_string(unescaped)).strip(" ")

    def filled(self, translation: str) -> str:
        if translation == self.text():
            return self.lead + plain(self.core) + self.trail
        body = plain(restored(self.core, html.escape(translation, quote=False)))
        first, last = plain(self.core[:1]), plain(self.core[-1:])
        indent, end = first[: -len(first.lstrip(_SPACES)) or None], last[len(last.rstrip(_SPACES)) :]
        return self.lead + indent + body + end + self.trail


class Page:
    """Blocks are translated apart. Inline tags move with their words."""

    def __init__(self, source: str) -> None:
        runs = groupby(_parts(source), _is_inline)
        self._stretches = [_stretch(tuple(parts)) for _, parts in runs]

    def texts(self) -> list[str]:
        return [stretch.text() for stretch in self._stretches if stretch.core]

    def filled(self, translations: Iterator[str]) -> str:
        """Takes one translation for each of `texts`."""
        return "".join(
            each.filled(next(translations)) if each.core else each.lead for each in self._stretches
        )


def _stretch(parts: Protected) -> _Stretch:
    """Tags around all of the text stay out of it, so that the memory finds `<b>Save</b>` under `Save`."""
    filled = [number for number, part in enumerate(parts) if isinstance(part, str) and part.strip()]
    if not filled:
        return _Stretch(plain(parts), (), "")
    start, end = filled[0], filled[-1] + 1
    if len(filled) > 1 or not all(isinstance(part, str) or part.depth for part in parts):
        start, end = 0, len(parts)
    return _Stretch(plain(parts[:start]), parts[start:end], plain(parts[end:]))


def _parts(source: str) -> Iterator[Part]:
    end = 0
    while found := _MARKUP.search(source, end):
        if found.start() > end:
            yield source[end : found.start()]
        depth, end = _depth(found), found.end()
        if depth > 0 and _KEPT.search(found[0]):
            depth, end = 0, _end_of_element(source, found["name"].lower(), end)
        yield Span(source[found.start() : end], depth)
    if end < len(source):
        yield source[end:]


def _is_inline(part: Part) -> bool:
    return isinstance(part, str) or bool(_INLINE.match(part.raw))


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
