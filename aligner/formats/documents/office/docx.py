"""A Word document: its body, tables and text boxes, then its notes. Tracked changes count as accepted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile

from aligner.formats.documents.office import ooxml
from aligner.formats.documents.office.document import Locale, OfficeDocument, Place, attribute, value
from aligner.formats.documents.office.docx_styles import Lists, Properties, Styles, is_on, own_properties
from aligner.formats.documents.office.paragraph import Piece, Wrapper
from aligner.formats.streams.xml import Element, local_name, sibling_tag
from aligner.text.glyphs import from_symbol_font, lowered, raised

_WRAPPERS = {
    "hyperlink", "ins", "moveTo", "sdt", "sdtContent", "smartTag", "customXml", "dir", "bdo", "fldSimple"
}  # fmt: skip
# A rewritten paragraph needs none of these, and they would cut its words apart.
_DROPPED = {"proofErr", "lastRenderedPageBreak", "softHyphen"}
_NOT_MEANT = ("vanish", "strike", "dstrike")  # a struck 20 before its correction, 15, would read as 2015
_GAPS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n"}
_HEADING_STYLE = re.compile(r"heading ?([1-9])|title")
_FIELD_OF_PROSE = re.compile(r"\s*(HYPERLINK|TOC|FORMTEXT|INDEX)\b")  # the others' results are computed
# Some programs shift a run in place of marking it as superscript. Under 4 half-points, they only level it.
_SHIFT_OF_AN_INDEX, _LONGEST_INDEX = re.compile(r"-?([4-9]|[12][0-9])"), 4
_LANGUAGE_SETTINGS = {"western": "val", "asian": "eastAsia", "complex": "bidi"}
_AFTER_LANGUAGE = {"eastAsianLayout", "specVanish", "oMath", "rPrChange"}  # the schema fixes their order
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class Docx(OfficeDocument):
    def _read_parts(self) -> None:
        archive = self._archive
        main, body = ooxml.main_part(archive, "document")
        self._links = links = ooxml.relationships(archive, main)

        def definitions(kind: str) -> Element | None:
            return next(map(archive.parse, ooxml.parts_of_kind(archive, links, kind)), None)

        self._styles, self._lists = Styles(definitions("styles")), Lists(definitions("numbering"))
        self._read_part(main, Place(), body)
        for kinds, place in (
            (["footnotes"], Place("note")),
            (["endnotes"], Place("note")),
            (["header", "footer"], Place(is_read=False)),
        ):
            for name in ooxml.parts_of_kind(archive, links, *kinds):
                self._links = ooxml.relationships(archive, name)
                self._read_part(name, place)

    def _inside(self, element: Element, place: Place) -> Place | None:
        match local_name(element):
            case "del" | "moveFrom":
                return None
            case "Fallback":  # the second copy of a text box, for older programs
                return replace(place, is_read=False)
            case "p":
                return self._styled(element, place)
        return place

    def _styled(self, paragraph: Element, place: Place) -> Place:
        own = own_properties(paragraph, "pPr")
        style_id = value(own.get("pStyle"))
        properties, style = self._styles.properties(style_id, "pPr") | own, self._styles.name(style_id)
        mark = own.get("rPr")
        is_gone = mark is not None and any(is_on(mark.find(f"{{*}}{name}")) for name in ("del", "moveFrom"))
        is_counted = place.is_read and not is_gone
        depth, label = self._lists.next_item(properties, style_id) if is_counted else (0, "")
        is_in_contents = style.startswith(("toc ", "table of figures"))
        runs_on = is_gone and any(local_name(each) == "p" for each in islice(paragraph.itersiblings(), 1))
        place = replace(place, label=label, is_in_contents=is_in_contents, runs_on=runs_on)
        outline, heading = int(value(properties.get("outlineLvl")) or 9), _HEADING_STYLE.fullmatch(style)
        if outline < 9 or heading:
            return replace(place, kind="heading", level=int(heading[1] or 1) if heading else outline + 1)
        return replace(place, kind="item", level=depth) if depth and place.kind == "paragraph" else place

    def _pieces(self, paragraph: Element) -> Iterator[Piece]:
        inherited = self._styles.properties(value(paragraph.find("{*}pPr/{*}pStyle")), "rPr")
        fields: list[str] = []  # the instructions of those that are open
        for piece, element in self._children(paragraph, (), inherited):
            name = local_name(element)
            if name == "fldChar" and attribute(element, "fldCharType") == "begin":
                fields.append("")
            elif name == "fldChar" and attribute(element, "fldCharType") == "end":
                del fields[-1:]
            elif name == "instrText" and fields:
                fields[-1] += element.text or ""
            if all(map(_FIELD_OF_PROSE.match, fields)):
                yield piece
            else:
                yield replace(piece, kept=element, text="" if "NOTEREF" in fields[-1] else piece.text)

    def _children(
        self, parent: Element, wrappers: tuple[Wrapper, ...], inherited: Properties
    ) -> Iterator[tuple[Piece, Element]]:
        for child in parent:
            name = local_name(child)
            if name == "r":
                yield from self._run(child, wrappers, inherited)
            elif name in _WRAPPERS and child.find(".//{*}t") is not None:
                link = self._links.get(attribute(child, "id") or "") if name == "hyperlink" else None
                inside = self._children(child, (*wrappers, Wrapper(child, link and link.target)), inherited)
                if name == "fldSimple" and not _FIELD_OF_PROSE.match(attribute(child, "instr") or ""):
                    yield Piece("".join(piece.text for piece, _ in inside), wrappers, kept=child), child
                else:
                    yield from inside
            elif name not in _DROPPED and not name.endswith("Pr"):
                yield Piece(_formula(child) if name.startswith("oMath") else "", wrappers, kept=child), child

    def _run(
        self, run: Element, wrappers: tuple[Wrapper, ...], inherited: Properties
    ) -> Iterator[tuple[Piece, Element]]:
        own = own_properties(run, "rPr")
        style_id = value(own.get("rStyle"))
        properties = inherited | self._styles.properties(style_id, "rPr") | own
        is_marker = self._styles.name(style_id).endswith("note reference")
        is_hidden = is_marker or any(is_on(properties.get(name)) for name in _NOT_MEANT)
        look = ooxml.look(run.find("{*}rPr")) if own else ()
        for child in run:
            name = local_name(child)
            if name == "ruby":  # a translation has no use for the phonetic guide
                for base in child.iterfind("{*}rubyBase"):
                    yield from self._children(base, wrappers, inherited)
            elif name != "rPr" and name not in _DROPPED:
                text = _characters(child)
                shown = "" if is_hidden else _as_shown(text, properties) or _GAPS.get(name, "")
                is_prose = name == "t" or bool(text)
                kept = None if is_prose and shown == text else child
                yield Piece(shown, wrappers, run, look, kept), child

    def _add_text(self, run: Element, text: str) -> None:
        ooxml.add_text(run, text).set(_XML_SPACE, "preserve")

    def _declare(self, locale: Locale, paragraphs: list[Element]) -> Iterable[str]:
        for properties in ooxml.run_properties(paragraphs):
            if (setting := properties.find("{*}lang")) is None:
                place = len(list(takewhile(lambda each: local_name(each) not in _AFTER_LANGUAGE, properties)))
                properties.insert(place, setting := properties.makeelement(sibling_tag(properties, "lang")))
            setting.set(sibling_tag(setting, _LANGUAGE_SETTINGS[locale.script]), locale.tag)
        return ()


def _characters(element: Element) -> str:
    match local_name(element):
        case "t":
            return element.text or ""
        case "noBreakHyphen":
            return "-"
        case "sym":
            character = chr(int(attribute(element, "char") or "20", 16))
            font = attribute(element, "font") or ""
            if font == "Symbol":
                return from_symbol_font(character)
            return "" if character >= "\uf000" or "dings" in font else character
    return ""


def _as_shown(text: str, properties: Properties) -> str:
    if attribute(properties.get("rFonts"), "ascii") == "Symbol":
        text = from_symbol_font(text)
    position, shift = value(properties.get("vertAlign")), value(properties.get("position")) or ""
    if _SHIFT_OF_AN_INDEX.fullmatch(shift) and len(text) <= _LONGEST_INDEX:
        position = "subscript" if shift.startswith("-") else "superscript"
    return raised(text) if position == "superscript" else lowered(text) if position == "subscript" else text


def _formula(element: Element) -> str:
    """On one line, so that neither x² nor ½ reads as another number."""
    name = local_name(element)
    text = (element.text or "") if name == "t" else "".join(map(_formula, element))
    match name:
        case "sup":
            return raised(text)
        case "sub":
            return lowered(text)
        case "num" | "den":
            return "/" * (name == "den") + (text if text.isalnum() else f"({text})")
        case "d" | "rad":
            return "√" * (name == "rad") + f"({text})"
    return text
