"""Markup that a model picked up from subtitles and web pages, and writes although the source has none."""

import html
from html.entities import html5

import regex

from aligner.translation.glossary import capitalised

# Models put spaces into markup. Only the commonest entities may have one, or "cut & copy;" would be one.
_ENTITY = regex.compile(r"& ?(?:amp|quot|apos|[lg]t|nbsp|# ?[0-9]{1,7}) ?;|&#?[A-Za-z0-9]{2,8};")
# A capitalised word in angle brackets, such as <Enter>, is text.
_TAG = r"< ?/? ?(?![A-Z][a-z])(?P<name>[A-Za-z][A-Za-z0-9]{0,15})(?: [\w-]{1,30} ?=[^<>]{0,200})? ?/? ?>"
_SUBTITLE_CODE = r"\{ ?\\[^{}]{0,200}\}"
_TAG_OR_CODE = regex.compile(f"{_TAG}|{_SUBTITLE_CODE}")
_SPEAKERS_DASH = regex.compile(r"[-–] (?=\p{L})")
_SEPARATING_TAGS = frozenset({"br", "p", "div", "li"})


def without_stray_markup(source: str, output: str) -> str:
    """Tags and codes go. An entity becomes the character that it stands for, as words may need that."""
    known = _unspaced(source)

    def character(found: regex.Match[str]) -> str:
        entity = _unspaced(found[0])
        if entity.removesuffix(";") in known:
            return found[0]
        return html.unescape(entity) if entity[1] == "#" else html5.get(entity[1:], "")

    def gap(found: regex.Match[str]) -> str:
        if _unspaced(found[0]) in known:
            return found[0]
        return " " if (found["name"] or "").lower() in _SEPARATING_TAGS else ""

    text = " ".join(_TAG_OR_CODE.sub(gap, _ENTITY.sub(character, output)).split())
    if (dash := _SPEAKERS_DASH.match(text)) and source[:1].isalpha():
        text = text[dash.end() :]
        return capitalised(text) if source[0].isupper() else text
    return text


def _unspaced(text: str) -> str:
    return "".join(text.split())
