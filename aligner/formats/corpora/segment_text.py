"""The text of a segment of TMX, XLIFF or TBX, between its inline codes."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from lxml import etree
from rapidfuzz.distance import Levenshtein

from aligner.formats.streams.xml import Element, local_name, sibling_tag

_NOT_TEXT = {"bpt", "ept", "it", "ph", "ut", "note", "prop"}  # their content is markup, or a remark
_FORBIDDEN = re.compile("([\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff])")
_CHARACTER_CODE = re.compile(r"x-char-([0-9A-F]{4})")


class _Piece(NamedTuple):
    text: str
    element: Element
    place: str  # its element's `text` or `tail`; or the element stands for a `character` or a line `break`


def plain_text(element: Element | None) -> str:
    """A segment's text, without its inline codes and tracked deletions."""
    if element is None or is_deletion(element):
        return ""
    return "".join(piece.text for piece in _pieces(element)) if len(element) else element.text or ""


def _pieces(element: Element) -> Iterator[_Piece]:
    yield _Piece(element.text or "", element, "text")
    for child in element:
        if (text := stand_in(child)) is not None:
            yield _Piece(text, child, "break" if text == " " else "character")
        elif (name := local_name(child)) and name not in _NOT_TEXT and not is_deletion(child):
            yield from _pieces(child)
        yield _Piece(child.tail or "", child, "tail")


def stand_in(code: Element) -> str | None:
    """The character that an inline code stands for, if any. That of a line break is a space."""
    name, kind = local_name(code), code.get("ctype") or code.get("subType") or code.get("type") or ""
    if name == "cp":
        return _character(code.get("hex", ""))
    if found := _CHARACTER_CODE.fullmatch(kind):
        return _character(found[1])
    is_break = kind in ("lb", "xlf:lb") or (name == "ph" and (code.text or "").lower().startswith("<br"))
    return " " if is_break else None


def is_deletion(element: Element) -> bool:
    """A tracked deletion, as Trados and memoQ mark it."""
    kind = element.get("mtype")
    if kind == "x-mq-tc":
        return any(str(key).endswith("tctype") and value == "del" for key, value in element.items())
    return kind in ("x-sdl-deleted", "x-sdl-feedback-deleted")


def _character(hexadecimal: str) -> str:
    try:
        return chr(int(hexadecimal, 16))
    except (ValueError, OverflowError):
        return "\ufffd"


def set_text(element: Element, text: str, code: Callable[[str, int], tuple[str, Mapping[str, str]]]) -> None:
    """A character that XML forbids becomes the inline element that `code(hexadecimal, count)` describes."""
    element.text, *rest = _FORBIDDEN.split(text)
    for count, (character, tail) in enumerate(zip(rest[::2], rest[1::2], strict=True), 1):
        name, attributes = code(f"{ord(character):04X}", count)
        etree.SubElement(element, sibling_tag(element, name), dict(attributes)).tail = tail


def replace_text(holders: Sequence[Element], text: str) -> None:
    """Make the elements' text a slightly different one. The inline codes stay between the same words."""
    pieces = [piece for holder in holders for piece in _pieces(holder) if piece.text]
    owners = [number for number, piece in enumerate(pieces) for _ in piece.text]
    shares = [""] * len(pieces)
    for edit in Levenshtein.opcodes("".join(piece.text for piece in pieces), text):
        for place, character in enumerate(text[edit.dest_start : edit.dest_end], edit.src_start):
            shares[owners[max(min(place, edit.src_end - 1), 0)]] += character
    changed = [(piece, share) for piece, share in zip(pieces, shares, strict=True) if share != piece.text]
    for piece, share in changed:
        if piece.place in ("text", "tail"):
            setattr(piece.element, piece.place, xml_safe(share))
    for piece, share in changed:
        if piece.place == "character":
            piece.element.tail = xml_safe(share) + (piece.element.tail or "")
            remove_element(piece.element)


def remove_element(element: Element) -> None:
    """Unlike lxml's `remove`, this keeps the text that follows."""
    parent, previous = element.getparent(), element.getprevious()
    assert parent is not None
    if previous is None:
        parent.text = (parent.text or "") + (element.tail or "")
    else:
        previous.tail = (previous.tail or "") + (element.tail or "")
    parent.remove(element)


def xml_safe(text: str) -> str:
    """For attributes and notes, which can hold no inline element."""
    return _FORBIDDEN.sub("\ufffd", text)
