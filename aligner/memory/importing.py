"""Adding pairs to a memory: all of them, or none."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from aligner.errors import InputError
from aligner.formats.corpus_input import CorpusInput, CorpusLike
from aligner.formats.record import peek
from aligner.memory import index
from aligner.memory.database import writing
from aligner.memory.keys import key, shape_key
from aligner.memory.parts import Part, between, stored_parts
from aligner.memory.regions import stored_region
from aligner.pair import Pair, PairLike, UsablePairs, as_pairs, sides_of
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.codes import canonical
from aligner.text.languages.resolving import resolve_strictly
from aligner.validation import check_name

_SAMPLE_PAIRS = 200
_PAIRS_AT_ONCE = 16_384
_UNDECODED = re.compile("[\ud800-\udfff]")

# A pair that is there already keeps its later date, and its other regions.
_INSERT = """
INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (part, key0, key1) DO UPDATE SET
    stamp = excluded.stamp, text0 = excluded.text0, text1 = excluded.text1,
    date = max(excluded.date, ifnull(date, 0)),
    regions0 = iif(instr(regions0, excluded.regions0), regions0, regions0 || ' ' || excluded.regions0),
    regions1 = iif(instr(regions1, excluded.regions1), regions1, regions1 || ' ' || excluded.regions1)
RETURNING number
"""


class _Entry(NamedTuple):
    pair: Pair
    date: datetime | None = None
    codes: Sequence[str] | None = None  # where they may differ from the whole corpus's


@dataclass(frozen=True, slots=True)
class Imported:
    name: str
    source_lang: str
    target_lang: str
    added: int
    known: int  # pairs that the memory had already
    skipped: int  # pairs with an empty side or with broken characters, and malformed rows
    rejected: int  # pairs that were left out because they are marked as rejected
    warnings: list[str] = field(default_factory=list)


def import_corpus(
    name: str,
    corpus: CorpusLike,
    progress: Progress = silent,
    *,
    include_rejected: bool = False,
) -> Imported:
    """From a file, or two line-aligned ones. A `CorpusInput` also gives languages, columns and the like."""
    check_name(name, "memory")
    with CorpusInput.of(corpus).open() as opened:
        entries = (_Entry(each.sound_pair, each.date, each.languages) for each in opened)
        done = _import(name, entries, opened.source_lang, opened.target_lang, include_rejected, progress)
        return replace(done, warnings=opened.warnings)


def import_pairs(
    name: str,
    pairs: Iterable[PairLike],
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    include_rejected: bool = False,
    progress: Progress = silent,
) -> Imported:
    """Creates the memory if need be. Of a source's translations, the one imported last is used."""
    check_name(name, "memory")
    entries = map(_Entry, as_pairs(pairs))
    return _import(name, entries, source_lang, target_lang, include_rejected, progress)


def _import(
    name: str,
    entries: Iterable[_Entry],
    source_lang: str | None,
    target_lang: str | None,
    include_rejected: bool,
    progress: Progress,
) -> Imported:
    usable = UsablePairs(include_rejected)
    sample, admitted = peek(
        (each for each in map(_trimmed, entries) if usable.admits(each.pair)), _SAMPLE_PAIRS
    )
    if not sample:
        raise InputError(
            f"all {usable.rejected:,} pairs are marked as rejected; --include-rejected imports them"
            if usable.rejected
            else "there is no pair with text on both sides to import"
        )
    sides = sides_of([entry.pair for entry in sample])
    source, target = resolve_strictly(sides, source_lang, target_lang, "import")
    if source.canonical == target.canonical:
        raise InputError(f"a memory needs two different languages, and both of these are {source.canonical}")
    codes = source.code, target.code
    with writing() as database:
        part = _part(database, name, *codes)
        size, count = part.size, 0
        while batch := list(islice(admitted, min(_PAIRS_AT_ONCE, index.BLOCK - size % index.BLOCK))):
            size += _store(database, part._replace(size=size), batch, codes)
            progress("Pairs", count := count + len(batch), None)
    added = size - part.size
    return Imported(name, *codes, added, count - added, usable.one_sided, usable.rejected)


def _trimmed(entry: _Entry) -> _Entry:
    """A pair with broken characters counts as empty."""
    source, target = entry.pair.source.strip(), entry.pair.target.strip()
    is_broken = _UNDECODED.search(source + target)
    return entry._replace(pair=Pair("" if is_broken else source, target, accepted=entry.pair.accepted))


def _part(database: Connection, name: str, source_code: str, target_code: str) -> Part:
    languages = canonical(source_code), canonical(target_code)
    for part in between(stored_parts(database), *languages):
        if part.memory == name:
            return part
    values = name, *languages, source_code, target_code
    [(number,)] = database.execute(
        "INSERT INTO parts (memory, lang0, lang1, code0, code1) VALUES (?, ?, ?, ?, ?) RETURNING id", values
    )
    return Part(number, *values, size=0)


def _store(database: Connection, part: Part, entries: list[_Entry], codes: tuple[str, str]) -> int:
    """How many were new. One that was there already becomes the newest again."""
    [(stamp,)] = database.execute("SELECT max(last_stamp) FROM parts")
    step = -1 if part.side else 1  # which puts the two sides into their stored order
    new: list[tuple[str, ...]] = []
    for pair, date, own_codes in entries:
        stamp, number, texts = stamp + 1, part.size + len(new), (pair.source, pair.target)[::step]
        regions = [*map(stored_region, own_codes or codes, codes)][::step]
        seconds = date and int(date.timestamp())
        [(stored,)] = database.execute(
            _INSERT,
            (part.id, number, stamp, *map(key, texts), *texts, seconds, *regions, *map(shape_key, texts)),
        )
        if stored == number:
            new.append(texts)
    for side, column in enumerate(zip(*new, strict=True)):
        index.add(database, part.id, side, part.size, column)
    database.execute(
        "UPDATE parts SET size = ?, last_stamp = ? WHERE id = ?", (part.size + len(new), stamp, part.id)
    )
    return len(new)
