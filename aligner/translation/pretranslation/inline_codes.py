"""An XLIFF source as text with codes, and such a text as a target."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy

from lxml import etree

from aligner.formats.corpora.segment_text import is_deletion, plain_text, stand_in, xml_safe
from aligner.formats.documents.blocks import Code, Content, joined
from aligner.formats.streams.xml import Element, local_name

_ENCLOSING = {"g", "pc", "mrk"}
_DEPTHS = dict.fromkeys(("bpt", "bx", "sc", "sm"), 1) | dict.fromkeys(("ept", "ex", "ec", "em"), -1)
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_WRAPPING = re.compile(r"[ \t]*\n[ \t\n]*")


class Source:
    """A code's raw form is the number of its element, or a stretch of text that is not to be translated."""

    def __init__(self, holders: Sequence[Element], kept: set[str]) -> None:
        """`kept` has the ids of the open <sm translate="no">s, which may run over a unit's segments."""
        self._elements: list[Element] = []
        self._kept = kept
        spaces = (outer.get(_XML_SPACE) for outer in (holders[0], *holders[0].iterancestors()))
        self._keeps_breaks = next(filter(None, spaces), "default") == "preserve"
        self.content: Content = joined(part for holder in holders for part in self._parts(holder))

    def _parts(self, element: Element) -> Iterator[str | Code]:
        yield self._text(element.text or "")
        for child in element:
            if (name := local_name(child)) and not is_deletion(child):
                yield from self._codes(child, name)
            yield self._text(child.tail or "")

    def _text(self, text: str) -> str | Code:
        if text and self._kept:
            return Code("", text=text)
        return text if self._keeps_breaks else _WRAPPING.sub(" ", text)

    def _codes(self, element: Element, name: str) -> Iterator[str | Code]:
        number = str(len(self._elements))
        self._elements.append(element)
        is_kept = element.get("translate") == "no" or element.get("mtype") == "protected"
        if name in _ENCLOSING and not is_kept:
            yield from (Code(number, 1), *self._parts(element), Code(number, -1))
            return
        if name == "sm" and is_kept:
            self._kept.add(element.get("id", ""))
        elif name == "em":
            self._kept.discard(element.get("startRef", ""))
        text = plain_text(element) if name in _ENCLOSING else stand_in(element) or ""
        yield Code(number, _DEPTHS.get(name, 0), "\n" if text == " " else text)

    def write(self, translation: Content, target: Element) -> None:
        """Make the translation, which has this source's codes, the target's content."""
        target[:], target.text = [], None
        opened = {"": target}
        for part in translation:
            parent = next(reversed(opened.values()))
            if isinstance(part, str) or not part.raw:
                _append_text(parent, part if isinstance(part, str) else part.text)
                continue
            element = self._elements[int(part.raw)]
            if not (part.depth and local_name(element) in _ENCLOSING):
                parent.append(copy := deepcopy(element))
                copy.tail = None
            elif part.depth > 0:
                opened[part.raw] = append_empty_copy(parent, element)
            else:
                while part.raw in opened:
                    opened.popitem()


def append_empty_copy(parent: Element, element: Element) -> Element:
    return etree.SubElement(parent, element.tag, {str(name): str(value) for name, value in element.items()})


def _append_text(parent: Element, text: str) -> None:
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + xml_safe(text)
    else:
        parent.text = (parent.text or "") + xml_safe(text)
