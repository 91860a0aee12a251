"""TMX 1.4. A record is a <tu>; annotations are its <prop type="x-NAME"> children."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any

from lxml import etree

from aligner.errors import InputError
from aligner.formats.corpora.tables.headers import language_key, pick_language, spelling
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

_SAMPLE_UNITS = 1000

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
            (_entry(*unit) for unit in reader.read(stream, options.encoding)), _SAMPLE_UNITS
        )
        root = reader.first_containers["tmx"]
        header = xml.Unit(root.others[0][1], root, 0).parse() if root.others else etree.Element("header")
        source, target = _choose_languages(sample, header.get("srclang"), options, name)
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
    if seg is not None:
        return xml.plain_text(seg)
    bare = deepcopy(tuv)
    etree.strip_elements(bare, "{*}note", "{*}prop", with_tail=False)
    return xml.plain_text(bare).strip()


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


def _choose_languages(
    sample: list[_Entry], declared: str | None, options: ReadOptions, name: str
) -> tuple[str | None, str | None]:
    """The two codes, spelled as in the file."""
    counts = Counter(code for entry in sample for code in entry.codes)
    codes = list(counts)
    # en-US and en-GB are one language, unless a unit has both.
    has_twins = any(len(set(map(language_key, entry.codes))) < len(entry.codes) for entry in sample)
    key = spelling if has_twins else language_key

    def spelled(wanted: str | None, other: str | None) -> str | None:
        free = [code for code in codes if not other or spelling(code) != spelling(other)]
        index = pick_language(free, wanted)
        return wanted if index is None else free[index]

    def commonest(other: str | None) -> list[str]:
        """A code for each language but `other`'s, without stray ones."""
        groups: dict[str, list[str]] = {}
        for code in codes:
            if not other or key(code) != key(other):
                groups.setdefault(key(code), []).append(code)
        sizes = {group[0]: sum(counts[code] for code in group) for group in groups.values()}
        return [code for code, size in sizes.items() if size * 4 > max(sizes.values())]

    source = spelled(options.source_lang, None)
    target = spelled(options.target_lang, source)
    if source is None and (others := commonest(target)):
        source = others[pick_language(others, declared) or 0]
    if target is None and (others := commonest(source)):
        if len(others) > 1:
            raise _which_languages(name, codes)
        target = others[0]
    return source, target or (source if has_twins else None)


def _which_languages(name: str, codes: Sequence[str]) -> InputError:
    listed = ", ".join(dict.fromkeys(map(spelling, codes)))
    return InputError(f"{name} holds {listed}; choose two that it pairs with --source-lang and --target-lang")


@lru_cache(maxsize=1024)
def _places(codes: tuple[str, ...], source: str | None, target: str | None) -> tuple[int | None, int | None]:
    """The two sides' places in a unit. Of en-US and en-GB, neither stands in for the other."""

    def place(wanted: str | None, other: str | None, taken: int | None = None) -> int | None:
        rival = spelling(other) if other and wanted and spelling(other) != spelling(wanted) else None
        free = [
            None if index == taken or spelling(code) == rival else code for index, code in enumerate(codes)
        ]
        return pick_language(free, wanted)

    first = place(source, target)
    return first, place(target, source, first)


def _records(
    entries: Iterator[_Entry], source: str | None, target: str | None, name: str
) -> Iterator[Record]:
    unpaired: dict[str, None] = {}
    has_pairs = False
    for entry in entries:
        places = _places(entry.codes, source, target)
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
        raise _which_languages(name, list(unpaired))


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
        tu = etree.Element("tu", ({} if unit_id is None else {"tuid": xml.xml_safe(str(unit_id))}) | dated)
        codes = list(map(xml.language_tag, self.pair_languages))
        if codes[0] != xml.language_tag(self.file_languages[0]):
            tu.set("srclang", codes[0])  # it overrides the header's
        for code, text in zip(codes, (pair.source, pair.target), strict=True):
            seg = etree.SubElement(etree.SubElement(tu, "tuv", {xml.XML_LANG: code}), "seg")
            xml.set_text(seg, text, lambda hexadecimal, _: ("ph", {"type": f"x-char-{hexadecimal}"}))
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
            prop.text = xml.xml_safe(text)
            tu.insert(place, prop)
    return xml.serialize(tu)
