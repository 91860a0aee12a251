"""TMX 1.4. A record is a <tu>; annotations are its <prop type="x-NAME"> children."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from lxml import etree

from aligner.formats.corpora.multilingual import SAMPLE_UNITS, choose_languages, side_places, which_languages
from aligner.formats.corpora.segment_text import plain_text, replace_text, set_text, xml_safe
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
from aligner.version import VERSION

_Dates = tuple[str | None, str | None]  # changedate and creationdate


@dataclass(frozen=True, slots=True)
class _Entry:
    codes: tuple[str, ...]
    texts: list[str]
    dates: list[_Dates]  # of each <tuv>, then of the <tu>
    fields: dict[str, str]
    id: str | None
    unit: xml.Unit


@contextmanager
def read(paths: Sequence[StrPath], format: str, options: ReadOptions) -> Iterator[Corpus]:
    name = display_name(paths[0])
    with open_bytes(paths[0]) as (stream, _):
        reader = xml.UnitReader(name, "tmx", {"body"}, {"tu"})
        sample, entries = peek(
            (_entry(*unit) for unit in reader.read(stream, options.encoding)), SAMPLE_UNITS
        )
        root = reader.first_containers["tmx"]
        header = xml.Unit(root.others[0][1], root, 0).parse() if root.others else etree.Element("header")
        source, target = choose_languages(
            [entry.codes for entry in sample], header.get("srclang"), options, name
        )
        records = _records(entries, source, target, name)
        yield Corpus(format, records, source, target, reader.first_containers.get("body", root))


def _entry(tu: xml.Element, unit: xml.Unit) -> _Entry:
    variants = tu.findall("{*}tuv")
    codes = tuple(tuv.get(xml.XML_LANG) or tuv.get("lang") or UNDETERMINED for tuv in variants)
    texts = [_text(tuv) for tuv in variants]
    dates = [(element.get("changedate"), element.get("creationdate")) for element in (*variants, tu)]
    fields = {_field_name(prop): prop.text or "" for prop in tu.iterfind("{*}prop")}
    return _Entry(codes, texts, dates, fields, tu.get("tuid"), unit)


def _text(tuv: xml.Element) -> str:
    """Some programs leave the <seg> out, and put the text straight into the <tuv>."""
    seg = tuv.find("{*}seg")
    return plain_text(tuv).strip() if seg is None else plain_text(seg)


def _latest(dates: Iterable[_Dates]) -> datetime | None:
    """The last change, else the last creation."""
    for texts in zip(*dates, strict=True):
        if found := [date for text in texts if text and (date := _parse_date(text))]:
            return max(found)
    return None


def _parse_date(text: str) -> datetime | None:
    with suppress(ValueError, OverflowError):
        date = datetime.fromisoformat(text.strip().upper())
        return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None


def _date_attribute(name: str, date: datetime | None) -> dict[str, str]:
    return {name: f"{date.astimezone(UTC):%Y%m%dT%H%M%SZ}"} if date else {}


def _field_name(prop: xml.Element) -> str:
    return prop.get("type", "").lower().removeprefix("x-")


def _records(
    entries: Iterator[_Entry], source: str | None, target: str | None, name: str
) -> Iterator[Record]:
    unpaired: dict[str, None] = {}
    has_pairs = False
    for entry in entries:
        places = side_places(entry.codes, source, target)
        texts = ["" if place is None else entry.texts[place] for place in places]
        if None not in places:
            has_pairs = True
        elif len(entry.codes) > 1 and not has_pairs:
            unpaired |= dict.fromkeys(entry.codes)
        pair = make_pair(texts[0], texts[1], entry.fields, entry.id)
        date = _latest(entry.dates[place] for place in (*places, -1) if place is not None)
        codes = tuple(entry.codes[place] for place in places if place is not None)
        yield Record(pair, entry.fields, entry.unit, None in places, date, None if None in places else codes)
    if unpaired and not has_pairs:
        raise which_languages(name, list(unpaired))


class TmxWriter(Writer):
    holds_dates = True

    def start(self) -> None:
        self._created = _date_attribute("creationdate", self.options.created)
        self._units = xml.UnitWriter(self.streams[0])

    @cached_property
    def _body(self) -> xml.Container:
        return self.layout or self._new_body()

    def _new_body(self) -> xml.Container:
        root = xml.make_container(etree.Element("tmx", version="1.4"))
        header = {
            "creationtool": "bitext-aligner",
            "creationtoolversion": VERSION,
            "segtype": "sentence",
            "o-tmf": "bitext-aligner",
            "adminlang": "en",
            "srclang": xml.language_tag(self.file_languages[0]),
            "datatype": "plaintext",
        }
        root.others.append((1, xml.serialize(etree.Element("header", header | self._created))))
        return xml.make_container(etree.Element("body"), root, 2)

    def can_carry(self, pair: Pair) -> bool:
        return bool(pair.source.strip() and pair.target.strip())

    def with_texts(self, payload: xml.Unit, read: Pair, pair: Pair) -> xml.Unit:
        tu, changes = payload.parse(), {read.source: pair.source, read.target: pair.target}
        for tuv in tu.iterfind("{*}tuv"):
            if (text := _text(tuv)) in changes:
                replace_text(tuv.findall("{*}seg") or [tuv], changes[text])
        return replace(payload, xml=xml.serialize(tu))

    def add(self, pair: Pair, payload: Any, values: dict[str, Any]) -> None:
        if payload is None:
            values = optional_fields(pair) | values
            dated = self._created
            if isinstance(values.get("date", ""), datetime | None):  # None: the pair's age is unknown
                dated = _date_attribute("changedate", values.pop("date"))
            tu = self._new_unit(pair, values.pop("id", None), dated)
            self._units.add(_annotated(tu, values), self._body)
        else:
            unit = _annotated(payload.parse(), values) if values else payload.xml
            self._units.add(unit, payload.container, payload.number)

    def _new_unit(self, pair: Pair, unit_id: Any, dated: dict[str, str]) -> xml.Element:
        tu = etree.Element("tu", ({} if unit_id is None else {"tuid": xml_safe(str(unit_id))}) | dated)
        codes = list(map(xml.language_tag, self.pair_languages))
        if codes[0] != xml.language_tag(self.file_languages[0]):
            tu.set("srclang", codes[0])  # it overrides the header's
        for code, text in zip(codes, (pair.source, pair.target), strict=True):
            seg = etree.SubElement(etree.SubElement(tu, "tuv", {xml.XML_LANG: code}), "seg")
            set_text(seg, text, lambda hexadecimal, _: ("ph", {"type": f"x-char-{hexadecimal}"}))
        return tu

    def finish(self) -> None:
        if self._units.is_empty:
            self._units.enter(self._body)
        self._units.close()


def _annotated(tu: xml.Element, values: dict[str, Any]) -> bytes:
    replaced = {name.lower() for name in values}
    for prop in tu.findall("{*}prop"):
        if _field_name(prop) in replaced:
            tu.remove(prop)
    place = next((index for index, child in enumerate(tu) if xml.local_name(child) == "tuv"), len(tu))
    for name, value in reversed(values.items()):
        if text := as_text(value):
            prop = etree.SubElement(tu, xml.sibling_tag(tu, "prop"), type=f"x-{name}")
            prop.text = xml_safe(text)
            tu.insert(place, prop)
    return xml.serialize(tu)
