"""What every corpus format reads into, and writes from."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from typing import IO, Any, TypeVar

from aligner.errors import InputError
from aligner.formats.marks import VERDICT_FIELDS, marked_verdict
from aligner.pair import Pair
from aligner.text.languages.codes import UNDETERMINED, canonical

T = TypeVar("T")

OPTIONAL_PAIR_FIELDS = ("id", "source_translation", "target_translation")


@dataclass(slots=True)
class Record:
    """One row or unit of a corpus. It stays valid after the reader has moved on, and can be pickled."""

    pair: Pair
    fields: Mapping[str, Any]  # what the file holds beside the two texts, by lower-case name
    payload: Any = None  # the format's own form of the row, for writing it back whole
    malformed: bool = False
    date: datetime | None = None  # when the pair was last changed, in UTC, if the file says so
    languages: tuple[str, ...] | None = None  # the two codes, where each record has its own
    as_read: Pair | None = None  # the pair that the payload holds, where `pair` is a repair of it
    is_refused: bool = False  # a reviewer rejected it in a translator's tool, which no score overrules

    @property
    def sound_pair(self) -> Pair:
        """A malformed record's pair is empty here, so that nothing learns from it."""
        return Pair("", "") if self.malformed else self.pair

    def field(self, name: str) -> str | None:
        """A field as text, spelled alike in all formats (`0.5`, `true`, `a,b`); None if absent or empty."""
        return as_text(self.fields.get(name.lower())).strip() or None

    def number(self, name: str) -> float | None:
        text = self.field(name)
        try:
            return None if text is None else float(text.replace(",", "."))
        except ValueError:
            raise InputError(f"{name} is {text!r}, not a number, beside {self.pair.source[:60]!r}") from None


@dataclass(slots=True)
class Corpus:
    """A one-pass stream of records, and the languages that the file declares."""

    format: str
    records: Iterator[Record]
    source_lang: str | None = None
    target_lang: str | None = None
    layout: Any = None  # what surrounds the records: a header row, an XML envelope
    pair_fields: tuple[str, ...] = ()  # those of OPTIONAL_PAIR_FIELDS that its pairs have
    guessed_encoding: str | None = None  # a codec other than UTF-8 that only chardet vouches for

    def __iter__(self) -> Iterator[Record]:
        return self.records

    def pairs(self) -> Iterator[Pair]:
        return (record.sound_pair for record in self.records)

    @property
    def warnings(self) -> list[str]:
        if not self.guessed_encoding:
            return []
        return [f"the text was read as {self.guessed_encoding}, a guess; if that is wrong, give --encoding"]


@dataclass(frozen=True, slots=True)
class ReadOptions:
    source_lang: str | None = None
    target_lang: str | None = None
    encoding: str | None = None
    columns: Sequence[str | int] | None = None


@dataclass(frozen=True, slots=True)
class WriteOptions:
    format: str
    like: Corpus | None
    source_lang: str | None
    target_lang: str | None
    fields: tuple[str, ...]
    created: datetime | None


class Writer(ABC):
    holds_fields = True
    holds_dates = False  # True where the annotation `date` has a place, whatever `fields` name
    holds_one_language_pair = False

    def __init__(self, streams: Sequence[IO[bytes]], options: WriteOptions) -> None:
        self.streams = streams
        self.options = options
        like = options.like
        self._same_format = like is not None and like.format == options.format
        self.layout = like.layout if like and self._same_format else None
        self.file_languages = options.source_lang or UNDETERMINED, options.target_lang or UNDETERMINED
        self.pair_languages = self.file_languages  # those of the pair that is being added
        self._is_empty = True
        self.start()

    def write(
        self,
        record: Record | Pair,
        annotations: Mapping[str, Any] | None = None,
        *,
        languages: tuple[str, str] | None = None,
    ) -> None:
        """Add a record of `like`, or any pair. Of the annotations, those named in `fields` are written.

        `languages` are the pair's own, where they may differ from the file's. The annotation `date`, a
        datetime or None, dates a new TMX unit. An `accepted` that contradicts a record's mark renews it.
        """
        if languages:
            self._admit(languages)
        self.pair_languages, self._is_empty = languages or self.file_languages, False
        pair, payload = (record, None) if isinstance(record, Pair) else (record.pair, record.payload)
        payload = payload if self._same_format else None
        if payload is not None and isinstance(record, Record) and record.as_read:
            payload = self.with_texts(payload, record.as_read, pair)
        values, given = {}, annotations or {}
        for name in self.options.fields:
            value = given.get(name, getattr(pair, name) if name in OPTIONAL_PAIR_FIELDS else None)
            values[name] = value.isoformat() if isinstance(value, datetime) else value
        if payload is not None and pair.accepted not in (None, given.get("accepted", pair.accepted)):
            assert isinstance(record, Record)
            values |= {name: given.get(name) for name in VERDICT_FIELDS if name in record.fields}
        if self.holds_dates and payload is None and "date" in given:
            values["date"] = given["date"]
        self.add(pair, payload, values)

    def _admit(self, languages: tuple[str, str]) -> None:
        """A file that was given no languages takes those of its first pair."""
        if self._is_empty and self.file_languages == (UNDETERMINED, UNDETERMINED):
            self.file_languages = languages
        sides = zip(map(canonical, self.file_languages), map(canonical, languages), strict=True)
        if self.holds_one_language_pair and any(a != b and UNDETERMINED not in (a, b) for a, b in sides):
            raise InputError(
                f"this output holds one pair of languages, {' to '.join(self.file_languages)}, and cannot "
                f"take {' to '.join(languages)} too; write a .tmx file, or a file for each pair of languages"
            )

    def can_carry(self, pair: Pair) -> bool:
        """False for a link that has no proper place in this format. `write` still takes it."""
        return True

    def with_texts(self, payload: Any, read: Pair, pair: Pair) -> Any:
        """What `add` gets for a record whose texts have changed since it was `read`. None writes it anew."""
        return None

    @abstractmethod
    def add(self, pair: Pair, payload: Any, values: dict[str, Any]) -> None: ...

    def start(self) -> None:  # noqa: B027
        """Write what comes before the first record."""

    def finish(self) -> None:  # noqa: B027
        """Write what comes after the last record. A run that failed never gets here."""

    def release(self) -> None:  # noqa: B027
        """Free what `start` took, whether or not the run failed."""


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple):
        return ",".join(map(as_text, value))
    return "" if value is None else str(value)


def optional_fields(pair: Pair) -> dict[str, Any]:
    return {name: value for name in OPTIONAL_PAIR_FIELDS if (value := getattr(pair, name)) is not None}


def make_pair(source: str, target: str, fields: Mapping[str, Any], unit_id: str | None = None) -> Pair:
    """A pair with the id, the translations and the verdict that `fields` hold."""
    if not fields:
        return Pair(source, target, unit_id)
    pair_id = fields.get("id", unit_id)
    return Pair(
        source,
        target,
        pair_id if isinstance(pair_id, int) else as_text(pair_id) or None,
        as_text(fields.get("source_translation")) or None,
        as_text(fields.get("target_translation")) or None,
        accepted=marked_verdict(as_text(fields.get("accepted")), as_text(fields.get("reasons"))),
    )


def peek(items: Iterator[T], count: int) -> tuple[list[T], Iterator[T]]:
    """The first items, and the whole stream again."""
    head = list(islice(items, count))
    return head, chain(head, items)
