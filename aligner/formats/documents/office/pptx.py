"""A PowerPoint presentation: each slide's shapes, tables and diagrams, then its speaker's notes."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from aligner.formats.documents.office import ooxml
from aligner.formats.documents.office.document import Locale, OfficeDocument, Place, attribute
from aligner.formats.documents.office.paragraph import Piece
from aligner.formats.streams.xml import Element, local_name
from aligner.text.glyphs import from_symbol_font, lowered, raised


class Pptx(OfficeDocument):
    def _read_parts(self) -> None:
        archive = self._archive
        main, presentation = ooxml.main_part(archive, "presentation")
        slides = ooxml.relationships(archive, main)
        for entry in presentation.iterfind("{*}sldIdLst/{*}sldId"):
            name = next(slides[str(found)].target for key, found in entry.items() if str(key).endswith("}id"))
            slide, links = archive.parse(name), ooxml.relationships(archive, name)
            shown = Place(is_read=slide.get("show") not in ("0", "false"))
            self._read_part(name, shown, slide)
            for kinds, place in (
                (["diagramData"], shown),
                (["diagramDrawing", "chart"], Place(is_read=False)),
                (["notesSlide"], replace(shown, kind="note")),
            ):
                for part in ooxml.parts_of_kind(archive, links, *kinds):
                    self._read_part(part, place)

    def _inside(self, element: Element, place: Place) -> Place | None:
        match local_name(element):
            case "Fallback":
                return replace(place, is_read=False)
            case "sp":
                return _in_shape(element, place)
            case "p" if place.kind in ("paragraph", "item"):
                settings = {local_name(each) for each in element.iterfind("{*}pPr/*")}
                if "buNone" in settings:
                    return replace(place, kind="paragraph")
                if place.kind == "item" or settings & {"buChar", "buAutoNum", "buBlip"}:
                    level = int(attribute(element.find("{*}pPr"), "lvl") or 0) + 1
                    return replace(place, kind="item", level=level)
        return place

    def _pieces(self, paragraph: Element) -> Iterator[Piece]:
        for child in paragraph:
            name, text = local_name(child), child.findtext("{*}t") or ""
            if name == "r":
                properties = child.find("{*}rPr")
                shown = _as_shown(text, properties)
                is_prose = shown == text
                yield Piece(text, (), child, ooxml.look(properties)) if is_prose else Piece(shown, kept=child)
            elif not name.endswith("Pr"):
                yield Piece("\n" if name == "br" else text, kept=child)

    def _add_text(self, run: Element, text: str) -> None:
        ooxml.add_text(run, text)

    def _declare(self, locale: Locale, paragraphs: list[Element]) -> Iterable[str]:
        for properties in ooxml.run_properties(paragraphs):
            properties.set("lang", locale.tag)
        return ()


def _in_shape(shape: Element, place: Place) -> Place:
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    role = None if placeholder is None else placeholder.get("type", "body")
    is_hidden = attribute(shape.find("{*}nvSpPr/{*}cNvPr"), "hidden") in ("1", "true")
    if is_hidden or role in ("sldNum", "dt", "ftr", "hdr"):
        return replace(place, is_read=False)
    if role in ("title", "ctrTitle"):
        return replace(place, kind="heading", level=1)
    return replace(place, kind="item") if role in ("body", "obj") and place.kind != "note" else place


def _as_shown(text: str, properties: Element | None) -> str:
    if properties is None:
        return text
    if attribute(properties.find("{*}latin"), "typeface") == "Symbol":
        text = from_symbol_font(text)
    baseline = float(properties.get("baseline", "0").rstrip("%"))
    return raised(text) if baseline > 0 else lowered(text) if baseline < 0 else text
