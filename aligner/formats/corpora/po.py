"""gettext's PO. A record is a message, or one of its plural forms; annotations are comments, `# x-NAME: `."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import polib

from aligner.formats.corpora.po_catalog import Catalog, Message, block, entry_lines, new_header, read_catalog
from aligner.formats.corpora.tables.headers import language_key
from aligner.formats.record import Corpus, ReadOptions, Record, Writer, as_text, make_pair, optional_fields
from aligner.pair import Pair
from aligner.runtime.paths import StrPath
from aligner.text.languages.codes import UNDETERMINED

# `x-score#2` is about a message's second pair.
_ANNOTATION = re.compile(r'^x-([\w-]+)(?:#([0-9]{1,2}))?: "?(.*?)"?$\n?', re.MULTILINE)


class _Place(NamedTuple):
    """Where a pair stands in its message."""

    source: str  # msgid or msgid_plural
    form: int | None


@dataclass(frozen=True, slots=True)
class _Payload:
    message: Message
    places: list[_Place]  # of all its pairs
    index: int  # of this pair among them
    is_reversed: bool
    changed: Pair | None = None  # the texts to write in place of the message's

    def follows(self, other: "_Payload") -> bool:
        return self.message.lines == other.message.lines and self.index > other.index


@contextmanager
def read(paths: Sequence[StrPath], format: str, options: ReadOptions) -> Iterator[Corpus]:
    catalog = read_catalog(paths[0], options.encoding)
    declared, wanted = (
        [code and language_key(code) for code in codes]
        for codes in (catalog.languages, (options.source_lang, options.target_lang))
    )
    is_reversed = bool(declared[1]) and wanted[0] == declared[1] != wanted[1]
    source, target = catalog.languages[:: -1 if is_reversed else 1]
    yield Corpus(format, _records(catalog, is_reversed), source, target, catalog)


def _records(catalog: Catalog, is_reversed: bool) -> Iterator[Record]:
    for message in catalog.messages:
        entry = message.entry
        if entry.obsolete:
            continue
        places = _places(catalog, entry)
        for index, place in enumerate(places):
            fields = ({"context": entry.msgctxt} if entry.msgctxt else {}) | _annotations(entry, index)
            target = entry.msgstr if place.form is None else entry.msgstr_plural.get(place.form, "")
            texts = getattr(entry, place.source), "" if entry.fuzzy else target
            source, target = texts[:: -1 if is_reversed else 1]
            payload = _Payload(message, places, index, is_reversed)
            yield Record(make_pair(source, target, fields), fields, payload)


def _places(catalog: Catalog, entry: polib.POEntry) -> list[_Place]:
    if not (entry.msgid_plural and entry.msgstr_plural):
        return [_Place("msgid", None)]
    count = max(entry.msgstr_plural) + 1
    if count == 1:
        # The one form translates the singular too, unless that spells its number out.
        is_alike = all(entry.msgid.count(sign) == entry.msgid_plural.count(sign) for sign in "%{")
        return [_Place("msgid", 0)] * is_alike + [_Place("msgid_plural", 0)]
    places = [
        _Place("msgid" if source == entry.msgid else "msgid_plural", form)
        for form, source in enumerate(catalog.form_sources(entry, count))
    ]
    return [place for place in places if entry.msgstr_plural.get(place.form or 0)] or places[:1]


def _annotations(entry: polib.POEntry, index: int) -> dict[str, str]:
    return {
        name.lower(): polib.unescape(value)
        for name, number, value in _ANNOTATION.findall(entry.tcomment)
        if int(number or 1) == index + 1
    }


def _annotate(entry: polib.POEntry, of_pairs: Sequence[dict[str, Any]]) -> None:
    comments = [
        f'x-{name}{f"#{number}" * (number > 1)}: "{polib.escape(text)}"'
        for number, values in enumerate(of_pairs, 1)
        for name, value in values.items()
        if (text := as_text(value))
    ]
    entry.tcomment = "\n".join(filter(None, [_ANNOTATION.sub("", entry.tcomment).strip("\n"), *comments]))


class PoWriter(Writer):
    holds_one_language_pair = True

    def start(self) -> None:
        self._has_header = False
        self._keys: Counter[int] = Counter()
        # The plural forms of a message arrive one by one, and are written together.
        self._pending: list[tuple[_Payload, dict[str, Any]]] = []

    def can_carry(self, pair: Pair) -> bool:
        return bool(pair.source.strip())

    def with_texts(self, payload: _Payload, read: Pair, pair: Pair) -> _Payload:
        return replace(payload, changed=pair)

    def add(self, pair: Pair, payload: Any, values: dict[str, Any]) -> None:
        if not (payload and self._pending and payload.follows(self._pending[-1][0])):
            self._write_pending()
        if payload:
            self._pending.append((payload, values))
        else:
            entry = polib.POEntry(msgid=pair.source, msgstr=pair.target)
            _annotate(entry, [optional_fields(pair) | values])
            self._write_entry(entry)

    def _write_pending(self) -> None:
        pending, self._pending = self._pending, []
        if not pending:
            return
        first = pending[0][0]
        if len(pending) < len(first.places) or any(each.changed or values for each, values in pending):
            self._write_entry(_rewritten(pending))
        else:
            self._write_entry(*first.message)

    def _write_entry(self, entry: polib.POEntry, lines: str | None = None) -> None:
        """gettext refuses a message that it has seen, and takes an empty one for the header."""
        key = hash((entry.msgctxt, entry.msgid))
        self._keys[key] += 1
        if self._keys[key] > 1 or not (entry.msgid or entry.msgctxt):
            entry, lines = deepcopy(entry), None
            entry.msgctxt = f"{entry.msgctxt or ''}#{self._keys[key]}"
        self._write(lines or entry_lines(entry))

    def _write(self, lines: str) -> None:
        if not self._has_header:  # only now, since the first pair may bring the languages
            languages = (None if code == UNDETERMINED else code for code in self.file_languages)
            self.streams[0].write(block(self.layout.header if self.layout else new_header(*languages)))
            self._has_header = True
        self.streams[0].write(block(lines))

    def finish(self) -> None:
        self._write_pending()
        messages = self.layout.messages if self.layout else ()
        self._write("\n\n".join(message.lines for message in messages if message.entry.obsolete))


def _rewritten(kept: list[tuple[_Payload, dict[str, Any]]]) -> polib.POEntry:
    """The message with only these plural forms, each with its new texts and annotations."""
    entry, places = deepcopy(kept[0][0].message.entry), kept[0][0].places
    annotations = {}
    for payload, values in kept:
        place, renewed = places[payload.index], {name.lower(): value for name, value in values.items()}
        annotations[place] = _annotations(entry, payload.index) | renewed
        if pair := payload.changed:
            _set_texts(entry, place, *(pair.source, pair.target)[:: -1 if payload.is_reversed else 1])
    forms = {place.form for place in annotations}
    for form in {place.form for place in places} - forms:
        entry.msgstr_plural[form or 0] = ""
    _annotate(entry, [annotations.get(place, {}) for place in places if place.form in forms])
    return entry


def _set_texts(entry: polib.POEntry, place: _Place, source: str, target: str) -> None:
    setattr(entry, place.source, source or getattr(entry, place.source))
    if entry.fuzzy:
        return  # its target was not read
    if place.form is None:
        entry.msgstr = target
    else:
        entry.msgstr_plural[place.form] = target
