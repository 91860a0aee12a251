"""TBX 2 and 3. A record is a source term with its concept's best target term; annotations are notes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple

from lxml import etree

from aligner.formats.corpora.multilingual import SAMPLE_UNITS, choose_languages, side_places
from aligner.formats.corpora.segment_text import plain_text, set_text, xml_safe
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

_HEADER = b"<martifHeader><fileDesc><sourceDesc><p>bitext-aligner</p></sourceDesc></fileDesc></martifHeader>"
_ANNOTATION = re.compile(r"x-([\w-]+): (.*)", re.DOTALL)
_STATUS_TYPES = {"administrativestatus", "normativeauthorization", "status", "usagestatus"}
_BANNED = re.compile(r"deprecated|superseded|not ?recommended|obsolete|forbidden|rejected", re.IGNORECASE)


class _Term(NamedTuple):
    text: str
    status: str


class _Concept(NamedTuple):
    codes: tuple[str, ...]
    terms: list[list[_Term]]  # of each language
    fields: dict[str, str]


@contextmanager
def read(paths: Sequence[StrPath], format: str, options: ReadOptions) -> Iterator[Corpus]:
    name = display_name(paths[0])
    with open_bytes(paths[0]) as (stream, head):
        root = "martif" if b"<martif" in head.replace(b"\0", b"") else "tbx"
        reader = xml.UnitReader(name, root, {"text", "body"}, {"termEntry", "conceptEntry"})
        entries = reader.read(stream, options.encoding)
        sample, concepts = peek((_concept(entry) for entry, _ in entries), SAMPLE_UNITS)
        declared = reader.first_containers[root].attributes.get(xml.XML_LANG)
        source, target = choose_languages([each.codes for each in sample], declared, options, name)
        records = (record for concept in concepts for record in _records(concept, source, target))
        yield Corpus(format, records, source, target)


def _concept(entry: xml.Element) -> _Concept:
    sections = list(entry.iterchildren("{*}langSet", "{*}langSec"))
    codes = tuple(section.get(xml.XML_LANG) or section.get("lang") or UNDETERMINED for section in sections)
    terms = [list(map(_term, section.iter("{*}term"))) for section in sections]
    notes = filter(None, (_ANNOTATION.fullmatch(note.text or "") for note in entry.iterfind("{*}note")))
    return _Concept(codes, terms, {note[1].lower(): note[2] for note in notes})


def _term(term: xml.Element) -> _Term:
    """A status is a <termNote> with a type, or in one style of TBX 3 an element of that name."""
    statuses = (
        note.text or ""
        for sibling in term.itersiblings()
        for note in sibling.iter("{*}*")
        if note.get("type", xml.local_name(note)).lower() in _STATUS_TYPES
    )
    return _Term(plain_text(term), " ".join(statuses))


def _records(concept: _Concept, source: str | None, target: str | None) -> Iterator[Record]:
    """A deprecated term may stand in a source text, and is never a translation."""
    sources, targets = (
        [] if place is None else concept.terms[place] for place in side_places(concept.codes, source, target)
    )
    allowed = (term for term in targets if not _BANNED.search(term.status))
    best = max(allowed, key=lambda term: "preferred" in term.status.lower(), default=_Term("", ""))
    for term in sources:
        yield Record(make_pair(term.text, best.text, concept.fields), concept.fields, concept.fields)


class TbxWriter(Writer):
    """Writes TBX 2, which more programs read, with a concept for each pair."""

    def start(self) -> None:
        self._units = xml.UnitWriter(self.streams[0])
        self._count = 0

    @cached_property
    def _body(self) -> xml.Container:
        attributes = {"type": "TBX", xml.XML_LANG: xml.language_tag(self.file_languages[0])}
        root = xml.make_container(etree.Element("martif", attributes))
        root.others.append((1, _HEADER))
        return xml.make_container(
            etree.Element("body"), xml.make_container(etree.Element("text"), root, 2), 3
        )

    def can_carry(self, pair: Pair) -> bool:
        return bool(pair.source.strip() and pair.target.strip())

    def with_texts(self, payload: Any, read: Pair, pair: Pair) -> Any:
        return payload  # it holds only the annotations

    def add(self, pair: Pair, payload: Any, values: dict[str, Any]) -> None:
        self._count += 1
        entry = etree.Element("termEntry", id=f"c{self._count}")
        for name, value in ((payload or {}) | optional_fields(pair) | values).items():
            if text := as_text(value):
                etree.SubElement(entry, "note").text = xml_safe(f"x-{name}: {text}")
        for code, text in zip(self.pair_languages, (pair.source, pair.target), strict=True):
            section = etree.SubElement(entry, "langSet", {xml.XML_LANG: xml.language_tag(code)})
            term = etree.SubElement(etree.SubElement(section, "tig"), "term")
            set_text(term, text, lambda hexadecimal, _: ("hi", {"type": f"x-char-{hexadecimal}"}))
        self._units.add(xml.serialize(entry), self._body)

    def finish(self) -> None:
        if self._units.is_empty:
            self._units.enter(self._body)
        self._units.close()
