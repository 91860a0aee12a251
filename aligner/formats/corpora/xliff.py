"""XLIFF 1.2 and 2. A record is a segment, or a unit with none; annotations are notes labelled `x-NAME`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from lxml import etree

from aligner.errors import InputError
from aligner.formats.corpora.segment_text import remove_element, set_text, xml_safe
from aligner.formats.corpora.tables.headers import language_key
from aligner.formats.corpora.xliff_segments import change_texts, drop_segments, find_segments
from aligner.formats.corpora.xliff_states import is_refused, is_unconfirmed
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
from aligner.formats.streams import xml
from aligner.formats.streams.reading import open_bytes
from aligner.pair import Pair
from aligner.runtime.paths import StrPath, display_name
from aligner.text.languages.codes import UNDETERMINED

_Languages = tuple[str | None, str | None]

_SAMPLE_RECORDS = 1000
_NAMESPACES = {
    "xliff": "urn:oasis:names:tc:xliff:document:1.2",
    "xliff2": "urn:oasis:names:tc:xliff:document:2.0",
}
_PRESERVE_SPACE = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}


@contextmanager
def read(paths: Sequence[StrPath], format: str, options: ReadOptions) -> Iterator[Corpus]:
    with open_bytes(paths[0]) as (stream, _):
        name = display_name(paths[0])
        reader = unit_reader(name)
        units = reader.read(stream, options.encoding)
        sample, records = peek((record for unit in units for record in _records(*unit)), _SAMPLE_RECORDS)
        found = reader.first_containers
        root, file = found["xliff"], found.get("file", found["xliff"])
        wanted = (options.source_lang, options.target_lang)
        held = list(dict.fromkeys(map(_record_languages, sample))) or [declared_in(file)]
        source, target = next((languages for languages in held if _fit(languages, wanted)), held[0])
        if _is_reversed((source, target), wanted):
            source, target = target, source
        records = _between(records, (source, target), wanted, name)
        format = "xliff2" if root.attributes.get("version", "").startswith("2") else "xliff"
        yield Corpus(format, records, source, target, found.get("body", file))


def unit_reader(name: str, **options: bool) -> xml.UnitReader:
    return xml.UnitReader(name, "xliff", {"file", "body", "group"}, {"trans-unit", "unit"}, **options)


def _between(
    records: Iterator[Record], chosen: _Languages, wanted: _Languages, name: str
) -> Iterator[Record]:
    """Each <file> has its own languages. A pair in others than the chosen ones is malformed."""
    for record in records:
        declared, pair = _record_languages(record), record.pair
        record.languages = (declared[0], declared[1]) if declared[0] and declared[1] else None
        if _is_reversed(declared, chosen):
            record.pair = replace(pair, source=pair.target, target=pair.source)
            record.languages = record.languages and record.languages[::-1]
        elif not _fit(declared, chosen):
            if _fit(declared, wanted) and not _fit(chosen, wanted):
                raise InputError(f"{name} has other languages in its first <file>; save each as its own file")
            record.malformed = True
        yield record


def _record_languages(record: Record) -> _Languages:
    return declared_in(record.payload[0].container)


def declared_in(container: xml.Container) -> _Languages:
    for outer in container.lineage():
        for source, target in (("srcLang", "trgLang"), ("source-language", "target-language")):
            if source in outer.attributes:
                return outer.attributes[source], outer.attributes.get(target)
    return None, None


@lru_cache(maxsize=1024)
def _fit(declared: _Languages, wanted: _Languages) -> bool:
    """In either direction. A language that is not stated fits any."""
    sides = zip(declared, wanted, strict=True)
    keys = [{language_key(code or UNDETERMINED) for code in codes} - {UNDETERMINED} for codes in sides]
    return all(len(side) < 2 for side in keys) or _is_reversed(declared, wanted)


def _is_reversed(declared: _Languages, wanted: _Languages) -> bool:
    source, target = (code and language_key(code) for code in declared)
    matches = [
        language_key(code) == other for code, other in zip(wanted, (target, source), strict=True) if code
    ]
    return source != target and bool(matches) and all(matches)


def _records(element: xml.Element, unit: xml.Unit) -> Iterator[Record]:
    segments = find_segments(element)
    notes = _our_notes(element, len(segments))
    for index, segment in enumerate(segments):
        fields = {name: note.text or "" for name, note in notes.get(index, {}).items()}
        unit_id = element.get("id")
        if len(segments) > 1:
            unit_id = f"{unit_id}/{segment.id}"
        pair = make_pair(segment.source, segment.target, fields, unit_id)
        refused = is_refused(element, segment)
        if refused or is_unconfirmed(element, segment):
            pair = replace(pair, accepted=False)
        yield Record(pair, fields, (unit, index), is_refused=refused)


def _our_notes(unit: xml.Element, segments: int) -> dict[int, dict[str, xml.Element]]:
    """By segment and name. `x-score#2` is about a unit's second segment.

    `x-score` is about the first in XLIFF 2, and about all of them in 1.2.
    """
    unnumbered = range(segments if xml.local_name(unit) == "trans-unit" else 1)
    notes: dict[int, dict[str, xml.Element]] = {}
    for note in (*unit.iterfind("{*}note"), *unit.iterfind("{*}notes/{*}note")):
        label, _, number = (note.get("from") or note.get("category") or "").lower().partition("#")
        if label.startswith("x-"):
            for index in [int(number) - 1] if number.isdecimal() else unnumbered:
                notes.setdefault(index, {})[label[2:]] = note
    return notes


def _rewrite(unit: xml.Element, kept: dict[int, dict[str, Any]]) -> bytes:
    """The unit with only these segments, each with its new annotations."""
    segments = find_segments(unit)
    earlier = _our_notes(unit, len(segments))
    for note in {note for notes in earlier.values() for note in notes.values()}:
        remove_element(note)
    if len(kept) < len(segments):
        drop_segments(unit, [segment for index, segment in enumerate(segments) if index not in kept])
    labelled = []
    numbers_first = len(kept) > 1 and xml.local_name(unit) == "trans-unit"
    for place, index in enumerate(sorted(kept)):
        values = {name: note.text for name, note in earlier.get(index, {}).items()}
        values |= {name.lower(): value for name, value in kept[index].items()}
        suffix = f"#{place + 1}" if place or numbers_first else ""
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
        note.text = xml_safe(text)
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

    def with_texts(self, payload: tuple[xml.Unit, int], read: Pair, pair: Pair) -> tuple[xml.Unit, int]:
        unit, index = payload
        unit = self._hold(unit)
        element, changes = unit.parse(), {read.source: pair.source, read.target: pair.target}
        change_texts(element, find_segments(element)[index], changes)
        self._pending = replace(unit, xml=xml.serialize(element))
        return payload

    def _hold(self, unit: xml.Unit) -> xml.Unit:
        """The unit, with the changes to its earlier segments."""
        if self._pending is None or self._pending.number != unit.number:
            self._write_pending()
            self._pending = unit
        return self._pending

    def add(self, pair: Pair, payload: Any, values: dict[str, Any]) -> None:
        if payload is None:
            self._write_pending()
            new = _rewrite(self._new_unit(pair), {0: optional_fields(pair) | values})
            self._units.add(new, self._current_body())
            return
        unit, index = payload
        self._hold(unit)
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
                set_text(etree.SubElement(segment, xml.sibling_tag(unit, side)), text, self._character_code)
        return unit

    def _character_code(self, hexadecimal: str, count: int) -> tuple[str, dict[str, str]]:
        if self._is_version_2:
            return "cp", {"hex": hexadecimal}
        return "x", {"id": str(count), "ctype": f"x-char-{hexadecimal}"}

    def _write_pending(self) -> None:
        if unit := self._pending:
            element = unit.parse()
            is_unchanged = len(self._kept) == len(find_segments(element)) and not any(self._kept.values())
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
