"""An OpenDocument text: its body, tables and frames, then its notes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from lxml import etree

from aligner.errors import InputError
from aligner.formats.corpora.segment_text import xml_safe
from aligner.formats.documents.office.document import Locale, OfficeDocument, Place, attribute
from aligner.formats.documents.office.numbering import ListCounter
from aligner.formats.documents.office.odt_styles import OUTLINE, Styles
from aligner.formats.documents.office.paragraph import Piece, Wrapper
from aligner.formats.streams.xml import Element, local_name
from aligner.text.glyphs import from_symbol_font, lowered, raised

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_LANGUAGE_SETTINGS = {
    "western": "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}%s",
    "asian": "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}%s-asian",
    "complex": "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}%s-complex",
}
_MANIFEST = "META-INF/manifest.xml"
_GAPS = {"tab": "\t", "line-break": "\n"}
_NO_TEXT = {"note", "note-ref", "hidden-text", "script", "number"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_SPACES_THAT_COLLAPSE = re.compile("((?<= ) +|^ {2,})")
_MOST_SPACES = 200


@dataclass(frozen=True, slots=True)
class _List:
    style: str | None
    depth: int
    counter: ListCounter


class Odt(OfficeDocument):
    def _read_parts(self) -> None:
        archive = self._archive
        if _MANIFEST in archive.names and b"encryption-data" in archive.read(_MANIFEST):
            raise InputError("the document needs a password; save a copy without one")
        content = archive.parse("content.xml")
        if content.find("{*}body/{*}text") is None:
            raise InputError("the archive holds no text document; check the file's extension")
        shared = [archive.parse("styles.xml")] if "styles.xml" in archive.names else []
        self._lists: dict[Element, _List] = {}
        self._counters: dict[str | None, ListCounter] = {}  # by a list's id, and the last of each style
        self._outline = ListCounter()
        self._styles = Styles(*shared, content)
        self._read_part("content.xml", Place(), content)
        self._read.sort(key=lambda block: block.kind == "note")
        for root in shared:  # it has the running heads
            self._styles = Styles(root)
            self._read_part("styles.xml", Place(is_read=False), root)

    def _inside(self, element: Element, place: Place) -> Place | None:
        match local_name(element):
            case "annotation" | "tracked-changes" | "automatic-styles" | "styles":
                return None
            case "section" if attribute(element, "display") == "none":
                return None
            case "note":
                return replace(place, kind="note")
            case "index-body":
                return replace(place, is_in_contents=True)
            case "list":
                self._start_list(element)
            case "p" | "h":
                return self._numbered(element, place)
        return place

    def _start_list(self, element: Element) -> None:
        style = attribute(element, "style-name")
        if (around := next(element.iterancestors("{*}list"), None)) is not None:
            outer = self._lists[around]
            self._lists[element] = _List(style or outer.style, outer.depth + 1, outer.counter)
            return
        is_continued = attribute(element, "continue-numbering") == "true"
        earlier = attribute(element, "continue-list") or (style if is_continued else None)
        counter = self._counters.get(earlier, ListCounter()) if earlier else ListCounter()
        self._counters[style] = self._counters[attribute(element, "id")] = counter
        self._lists[element] = _List(style, 1, counter)

    def _numbered(self, paragraph: Element, place: Place) -> Place:
        style, item = attribute(paragraph, "style-name"), paragraph.getparent()
        if item is not None and local_name(item) == "list-item":
            own = self._lists[next(item.iterancestors("{*}list"))]
            if item[0] is paragraph:
                if start := attribute(item, "start-value"):
                    own.counter.restart(own.depth, int(start))
                levels = self._styles.lists.get(
                    own.style or self._styles.setting(style, "list-style-name"), {}
                )
                place = replace(place, label=own.counter.next_label(own.depth, levels))
            place = replace(place, kind="item", level=own.depth) if place.kind == "paragraph" else place
        if local_name(paragraph) == "h":
            level = min(int(attribute(paragraph, "outline-level") or 1), 10)
            is_unnumbered = self._styles.setting(style, "list-style-name") == ""
            if not (
                place.kind == "item" or is_unnumbered or attribute(paragraph, "is-list-header") == "true"
            ):
                place = replace(
                    place, label=self._outline.next_label(level, self._styles.lists.get(OUTLINE, {}))
                )
            return replace(place, kind="heading", level=level)
        is_title = any(attribute(each, "name") == "Title" for each in self._styles.lineage(style))
        return replace(place, kind="heading", level=1) if is_title else place

    def _pieces(self, paragraph: Element) -> Iterator[Piece]:
        properties = self._styles.text_properties(attribute(paragraph, "style-name"))
        if properties.get("display") != "none":
            yield from self._children(paragraph, Piece(""), properties)

    def _children(self, parent: Element, around: Piece, inherited: dict[str, str]) -> Iterator[Piece]:
        yield replace(around, text=_WHITE_SPACE.sub(" ", parent.text or ""))
        for child in parent:
            yield from self._child(child, around, inherited)
            yield replace(around, text=_WHITE_SPACE.sub(" ", child.tail or ""))

    def _child(self, element: Element, around: Piece, inherited: dict[str, str]) -> Iterator[Piece]:
        name = local_name(element)
        if name == "s":
            yield replace(around, text=" " * min(int(attribute(element, "c") or 1), _MOST_SPACES))
        elif name == "span":
            yield from self._span(element, around, inherited)
        elif name in ("a", "meta") and str(element.tag).startswith(_TEXT) and _all_text(element):
            wrappers = (*around.wrappers, Wrapper(element, attribute(element, "href")))
            yield from self._children(element, replace(around, wrappers=wrappers), inherited)
        elif name == "ruby":  # a translation has no use for the phonetic guide
            for base in element.iterfind("{*}ruby-base"):
                yield from self._children(base, around, inherited)
        elif name != "soft-page-break":
            is_field = name and str(element.tag).startswith(_TEXT) and name not in _NO_TEXT
            yield replace(around, text=_GAPS.get(name, _all_text(element) if is_field else ""), kept=element)

    def _span(self, span: Element, around: Piece, inherited: dict[str, str]) -> Iterator[Piece]:
        own = self._styles.text_properties(attribute(span, "style-name"))
        if span.find("{*}span") is None and span.find("{*}a") is None:
            inside = replace(around, run=span, look=tuple(sorted(own.items())))
        else:
            inside = replace(around, wrappers=(*around.wrappers, Wrapper(span)))
        pieces = list(self._children(span, inside, inherited | own))
        text = "".join(piece.text for piece in pieces)
        shown = _as_shown(text, inherited | own)
        yield from pieces if shown == text else [replace(around, text=shown, kept=span)]

    def _add_text(self, run: Element, text: str) -> None:
        for number, part in enumerate(_SPACES_THAT_COLLAPSE.split(xml_safe(text))):
            if number % 2:
                etree.SubElement(run, f"{_TEXT}s", {f"{_TEXT}c": str(len(part))})
            elif len(run):
                run[-1].tail = (run[-1].tail or "") + part
            else:
                run.text = (run.text or "") + part

    def _declare(self, locale: Locale, paragraphs: list[Element]) -> Iterable[str]:
        """Only styles can say it, so it is said of the whole document."""
        name = _LANGUAGE_SETTINGS[locale.script]
        for root in self._roots.values():
            for properties in root.iter("{*}text-properties"):
                if properties.get(name % "language") not in (None, "zxx"):  # that is "no language", for code
                    properties.set(name % "language", locale.language)
                    properties.set(name % "country", locale.region or "none")
        return self._roots


def _all_text(element: Element) -> str:
    return "".join(map(str, element.itertext()))


def _as_shown(text: str, properties: dict[str, str]) -> str:
    if properties.get("display") == "none":
        return ""
    if re.fullmatch(r"Symbol\d*", properties.get("font-name", "")):
        text = from_symbol_font(text)
    position = properties.get("text-position", "0")
    if position.startswith(("sub", "-")):
        return lowered(text)
    return text if position.startswith("0") else raised(text)
