"""XLIFF 1.2 and 2. A record is a <trans-unit> or a <segment>; annotations are notes labelled `x-NAME`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from lxml import etree

from aligner.formats import xml
from aligner.formats.headers import language_key
from aligner.formats.record import (
    Corpus,
    ReadOptions,
    Record,
    Writer,
    as_text,
    make_pair,
    optional_fields,
    peek,
)
from aligner.formats.streams import StrPath, display_name, open_bytes
from aligner.formats.xliff_segments import drop_segments, remove_element
from aligner.pair import Pair

_NAMESPACES = {
    "xliff": "urn:oasis:names:tc:xliff:document:1.2",
    "xliff2": "urn:oasis:names:tc:xliff:document:2.0",
}
_PRESERVE_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


@contextmanager
def read(paths: Sequence[StrPath], format: str, options: ReadOptions) -> Iterator[Corpus]:
    with open_bytes(paths[0]) as (stream, _):
        reader = xml.UnitReader(
            display_name(paths[0]), "xliff", {"file", "body", "group"}, {"trans-unit", "unit"}
        )
        head, units = peek(reader.read(stream, options.encoding), 1)
        found = reader.first_containers
        root, file = found["xliff"], found.get("file", found["xliff"])
        source, target = _languages(head[0][1].container if head else file)
        wanted = (options.source_lang, options.target_lang)
        if _is_reversed((source, target), wanted):
            source, target = target, source
        records = (
            record
            for element, unit in units
            for record in _records(element, unit, _is_reversed(_languages(unit.container), (source, target)))
        )
        format = "xliff2" if root.attributes.get("version", "").startswith("2") else "xliff"
        yield Corpus(format, records, source, target, found.get("body", file))


def _languages(container: xml.Container) -> tuple[str | None, str | None]:
    for outer in container.lineage():
        for source, target in (("srcLang", "trgLang"), ("source-language", "target-language")):
            if source in outer.attributes:
                return outer.attributes[source], outer.attributes.get(target)
    return None, None


def _is_reversed(declared: Sequence[str | None], wanted: Sequence[str | None]) -> bool:
    source, target = (code and language_key(code) for code in declared)
    matches = [
        language_key(code) == other for code, other in zip(wanted, (target, source), strict=True) if code
    ]
    return source != target and bool(matches) and all(matches)


def _segments(unit: xml.Element) -> list[xml.Element]:
    return unit.findall("{*}segment") or [unit]


def _records(element: xml.Element, unit: xml.Unit, is_reversed: bool) -> Iterator[Record]:
    segments, notes = _segments(element), _our_notes(element)
    for index, segment in enumerate(segments):
        texts = [xml.plain_text(segment.find(side)) for side in ("{*}source", "{*}target")]
        fields = {name: note.text or "" for name, note in notes.get(index, {}).items()}
        unit_id = element.get("id")
        if len(segments) > 1:
            unit_id = f"{unit_id}/{segment.get('id', index + 1)}"
        pair = make_pair(texts[is_reversed], texts[not is_reversed], fields, unit_id)
        yield Record(pair, fields, (unit, index))


def _our_notes(unit: xml.Element) -> dict[int, dict[str, xml.Element]]:
    """By segment and name. `x-score` is about a unit's first segment, and `x-score#2` about its second."""
    notes: dict[int, dict[str, xml.Element]] = {}
    for note in (*unit.iterfind("{*}note"), *unit.iterfind("{*}notes/{*}note")):
        label, _, number = (note.get("from") or note.get("category") or "").lower().partition("#")
        if label.startswith("x-"):
            notes.setdefault(int(number) - 1 if number.isdecimal() else 0, {})[label[2:]] = note
    return notes


def _rewrite(unit: xml.Element, kept: dict[int, dict[str, Any]]) -> bytes:
    """The unit with only these segments, each with its new annotations."""
    earlier = _our_notes(unit)
    for note in (note for notes in earlier.values() for note in notes.values()):
        remove_element(note)
    segments = _segments(unit)
    if len(kept) < len(segments):
        drop_segments(unit, [segment for index, segment in enumerate(segments) if index not in kept])
    labelled = []
    for place, index in enumerate(sorted(kept)):
        values = {name: note.text for name, note in earlier.get(index, {}).items()}
        values |= {name.lower(): value for name, value in kept[index].items()}
        suffix = f"#{place + 1}" if place else ""
        labelled += [
            (f"x-{name}{suffix}", text) for name, value in values.items() if (text := as_text(value))
        ]
    _add_notes(unit, labelled)
    return xml.serialize(unit)


def _add_notes(unit: xml.Element, labelled: list[tuple[str, str]]) -> None:
    """Each version's schema fixes where notes stand among a unit's children."""
    names = [xml.local_name(child) for child in unit]
    if xml.local_name(unit) == "trans-unit":
        parent, label = unit, "from"
        place = max(
            (i + 1 for i, name in enumerate(names) if name in ("source", "seg-source", "target")), default=0
        )
    else:
        if "notes" in names:
            parent = unit[names.index("notes")]
        else:
            parent = etree.SubElement(unit, xml.sibling_tag(unit, "notes"))
            later = ("originalData", "segment", "ignorable")
            unit.insert(next((i for i, name in enumerate(names) if name in later), 0), parent)
        place, label = len(parent), "category"
        if not place and not labelled:
            unit.remove(parent)
    for name, text in labelled:
        note = etree.SubElement(parent, xml.sibling_tag(unit, "note"), {label: name})
        note.text = xml.xml_safe(text)
        if place < len(parent) - 1:
            parent.insert(place, note)
        place += 1


class XliffWriter(Writer):
    def start(self) -> None:
        self._is_version_2 = self.options.format == "xliff2"
        self.holds_one_language_pair = self._is_version_2
        self._root: xml.Container | None = self.layout and self.layout.lineage()[0]
        self._body: xml.Container | None = self.layout
        self._body_languages = tuple(map(xml.language_tag, self.file_languages))
        self._files = 0
        self._units = xml.UnitWriter(self.streams[0])
        self._count = 0
        # The segments of a unit arrive one by one, and are written together.
        self._pending: xml.Unit | None = None
        self._kept: dict[int, dict[str, Any]] = {}

    def _element(self, name: str, attributes: dict[str, str]) -> xml.Element:
        nsmap: Any = {None: _NAMESPACES[self.options.format]}
        return etree.Element(f"{{{nsmap[None]}}}{name}", attributes, nsmap)

    def _current_body(self) -> xml.Container:
        """In XLIFF 1.2, a pair in other languages than the last one opens a new <file>."""
        languages = tuple(map(xml.language_tag, self.pair_languages))
        if self._body is None or (languages != self._body_languages and not self._is_version_2):
            self._body, self._body_languages = self._new_body(*languages), languages
        return self._body

    def _new_body(self, source: str, target: str) -> xml.Container:
        if self._is_version_2:
            root = self._element("xliff", {"version": "2.0", "srcLang": source, "trgLang": target})
            return xml.make_container(self._element("file", {"id": "f1"}), xml.make_container(root), 1)
        self._files += 1
        about = {
            "original": "corpus" if self._files == 1 else f"corpus-{self._files}",
            "datatype": "plaintext",
            "source-language": source,
            "target-language": target,
        }
        self._root = self._root or xml.make_container(self._element("xliff", {"version": "1.2"}))
        # Below zero, their numbers are not those of any container that was read.
        file = xml.make_container(self._element("file", about), self._root, -2 * self._files)
        return xml.make_container(self._element("body", {}), file, file.number + 1)

    def can_carry(self, pair: Pair) -> bool:
        return bool(pair.source.strip())

    def add(self, pair: Pair, payload: Any, values: dict[str, Any]) -> None:
        if payload is None:
            self._write_pending()
            new = _rewrite(self._new_unit(pair), {0: optional_fields(pair) | values})
            self._units.add(new, self._current_body())
            return
        unit, index = payload
        if self._pending is None or self._pending.number != unit.number:
            self._write_pending()
            self._pending = unit
        self._kept[index] = values

    def _new_unit(self, pair: Pair) -> xml.Element:
        """Units are numbered, since XLIFF's ids must be unique tokens; a pair's own id goes in a note."""
        self._count += 1
        name = "unit" if self._is_version_2 else "trans-unit"
        unit = segment = self._element(name, {"id": str(self._count)} | _PRESERVE_SPACE)
        if self._is_version_2:
            segment = etree.SubElement(unit, xml.sibling_tag(unit, "segment"))
            segment.set("state", "translated" if pair.target else "initial")
        for side, text in (("source", pair.source), ("target", pair.target)):
            if text or side == "source":
                xml.set_text(
                    etree.SubElement(segment, xml.sibling_tag(unit, side)), text, self._character_code
                )
        return unit

    def _character_code(self, hexadecimal: str, count: int) -> tuple[str, dict[str, str]]:
        if self._is_version_2:
            return "cp", {"hex": hexadecimal}
        return "x", {"id": str(count), "ctype": f"x-char-{hexadecimal}"}

    def _write_pending(self) -> None:
        if unit := self._pending:
            element = unit.parse()
            is_unchanged = len(self._kept) == len(_segments(element)) and not self.options.fields
            self._units.add(
                unit.xml if is_unchanged else _rewrite(element, self._kept), unit.container, unit.number
            )
        self._pending, self._kept = None, {}

    def finish(self) -> None:
        self._write_pending()
        if self._units.is_empty and self._is_version_2:  # a <file> may not be empty
            self._units.add(xml.serialize(self._element("group", {"id": "empty"})), self._current_body())
        elif self._units.is_empty:
            self._units.enter(self._current_body())
        self._units.close()


WRITER = XliffWriter
