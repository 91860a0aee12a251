"""Whether two sides name the same web and e-mail addresses."""

import html
import re
from collections.abc import Collection
from urllib.parse import unquote

from aligner.filtering.evidence import Marks
from aligner.filtering.rules.codes.matching import Code, marks

URL = re.compile(r"(?:(?<![a-z])[a-z]{2,8}://|www\.)[!#-&(-;=?-\[\]-_a-~]{0,2000}[A-Za-z0-9_/]")

_ANY = re.compile(r"[@:.](?:(?<=@)\w|//|(?<=www\.)|com\b|org\b|net\b|gov\b|edu\b)|href=")
_ADDRESS = re.compile(
    rf"""(?<=href=["'])[^"'\s]{{1,2000}}|{URL.pattern}"""
    r"|(?<![\w.+-])[\w.+-]{1,64}@[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){0,5}\.[a-z]{2,20}"
    r"|(?<![\w.-])(?P<bare>(?:[a-z0-9-]{1,63}\.){1,5}(?:com|org|net|gov|edu)\b(?:\.[a-z]{2}\b)?)",
    re.ASCII | re.IGNORECASE,
)
_START = re.compile(r"^(?:\w+://|mailto:)?(?:www\.)?")
_SEPARATORS = re.compile(r"[/.?&=#()@]+")
_LOCALE = re.compile(r"([a-z]{2})(?:[-_][a-z]{2,4})?")
_SWITCHES = ("hl", "lang", "language", "locale")
_MOST_COMPARED = 50


def addresses_disagree(source: str, target: str, locales: Collection[str] = ()) -> Marks | None:
    """`locales` are the codes of the pair's languages and countries, by which a site's versions differ."""
    if not (_ANY.search(source) or _ANY.search(target)):
        return None
    ours, theirs = _addresses(source), _addresses(target)
    ours, theirs = _lacking(ours, theirs, target, locales), _lacking(theirs, ours, source, locales)
    is_sure = (ours and theirs) or any(address.is_firm for address in ours + theirs)
    return marks(ours, theirs) if is_sure else None


def _addresses(text: str) -> list[Code]:
    """A bare `example.com` may be the name of a firm, which a translation can shorten."""
    return [
        Code(_START.sub("", _plain(found[0])).rstrip("/"), found.span(), not found["bare"])
        for found in _ADDRESS.finditer(text)
    ][:_MOST_COMPARED]


def _plain(text: str) -> str:
    return unquote(html.unescape(text)).casefold()


def _lacking(ours: list[Code], theirs: list[Code], their_text: str, locales: Collection[str]) -> list[Code]:
    their_keys = {address.key for address in theirs}
    left = [address for address in ours if address.key not in their_keys]
    if not left:
        return []
    # Crawled text has spaces within addresses, and lacks them after one.
    their_rest = "".join(_plain(their_text).split())
    our_keys = {address.key for address in ours}
    rivals = [key for key in their_keys if key not in our_keys]
    return [
        address
        for address in left
        if not any(_is_version_of(address.key, rival, locales) for rival in rivals)
        and (rivals or address.key not in their_rest)
    ]


def _is_version_of(ours: str, theirs: str, locales: Collection[str]) -> bool:
    """The same page for another language: /en/ and /de/, .com and .de, or an article of another Wikipedia."""

    def is_locale(part: str) -> bool:
        return part in _SWITCHES or bool((found := _LOCALE.fullmatch(part)) and found[1] in locales)

    our_parts, their_parts = _SEPARATORS.split(ours), _SEPARATORS.split(theirs)
    if our_parts[1:2] == their_parts[1:2] == ["wikipedia"] and our_parts[0] != their_parts[0]:
        return True
    our_rest, their_rest = (
        [part for part in parts if part != "com" and not is_locale(part)]
        for parts in (our_parts, their_parts)
    )
    return our_rest == their_rest
