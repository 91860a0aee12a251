"""Adding pairs to a memory: all of them, or none."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from sqlite3 import Connection
from typing import NamedTuple

from aligner.errors import InputError
from aligner.formats.corpus_input import CorpusInput
from aligner.formats.record import peek
from aligner.formats.streams import StrPath
from aligner.memory import index
from aligner.memory.database import writing
from aligner.memory.keys import key
from aligner.memory.parts import Part, between, stored_parts
from aligner.memory.regions import stored_region
from aligner.pair import Pair
from aligner.progress import Progress, silent
from aligner.text.detection import detect
from aligner.text.languages import UNDETERMINED, are_swapped, canonical
from aligner.validation import check_name

_SAMPLE_PAIRS = 200
_PAIRS_AT_ONCE = 16_384
_UNDECODED = re.compile("[\ud800-\udfff]")

# A pair that is there already keeps its later date, and its other regions.
_INSERT = """
INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (part, key0, key1) DO UPDATE SET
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
    corpus: CorpusInput | StrPath | Sequence[StrPath],
    progress: Progress = silent,
    *,
    include_rejected: bool = False,
) -> Imported:
    """From a file, or two line-aligned ones. A `CorpusInput` also gives languages, columns and the like."""
    check_name(name, "memory")
    with (corpus if isinstance(corpus, CorpusInput) else CorpusInput(corpus)).open() as opened:
        entries = (
            _Entry(Pair("", "") if each.malformed else each.pair, each.date, each.languages)
            for each in opened
        )
        done = _import(name, entries, opened.source_lang, opened.target_lang, include_rejected, progress)
        return replace(done, warnings=opened.warnings)


def import_pairs(
    name: str,
    pairs: Iterable[Pair | tuple[str, str]],
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    include_rejected: bool = False,
    progress: Progress = silent,
) -> Imported:
    """Creates the memory if need be. Of a source's translations, the one imported last is used."""
    check_name(name, "memory")
    entries = (_Entry(pair if isinstance(pair, Pair) else Pair(*pair)) for pair in pairs)
    return _import(name, entries, source_lang, target_lang, include_rejected, progress)


def _import(
    name: str,
    entries: Iterable[_Entry],
    source_lang: str | None,
    target_lang: str | None,
    include_rejected: bool,
    progress: Progress,
) -> Imported:
    counts: Counter[str] = Counter()
    sample, usable = peek(_usable(entries, include_rejected, counts), _SAMPLE_PAIRS)
    if not sample:
        raise InputError(
            f"all {counts['rejected']:,} pairs are marked as rejected; --include-rejected imports them"
            if counts["rejected"]
            else "there is no pair with text on both sides to import"
        )
    codes = _languages([entry.pair for entry in sample], source_lang, target_lang)
    with writing() as database:
        part = _part(database, name, *codes)
        size = part.size
        while batch := list(islice(usable, min(_PAIRS_AT_ONCE, index.BLOCK - size % index.BLOCK))):
            size += _store(database, part._replace(size=size), batch, codes)
            progress("Pairs", counts.total(), None)
    added = size - part.size
    return Imported(name, *codes, added, counts["usable"] - added, counts["skipped"], counts["rejected"])


def _usable(entries: Iterable[_Entry], include_rejected: bool, counts: Counter[str]) -> Iterator[_Entry]:
    for entry in entries:
        source, target = entry.pair.source.strip(), entry.pair.target.strip()
        if not (source and target) or _UNDECODED.search(source + target):
            counts["skipped"] += 1
        elif entry.pair.is_rejected and not include_rejected:
            counts["rejected"] += 1
        else:
            counts["usable"] += 1
            yield entry._replace(pair=Pair(source, target))


def _languages(sample: list[Pair], source_lang: str | None, target_lang: str | None) -> tuple[str, str]:
    detected = detect([pair.source for pair in sample]), detect([pair.target for pair in sample])
    codes = [
        given.strip() if given and canonical(given) != UNDETERMINED else found
        for given, found in zip((source_lang, target_lang), detected, strict=True)
    ]
    source, target = map(canonical, codes)
    # Where one language is given, the sides are swapped if it is found on the other side.
    declared = (source, detected[0]) if source_lang else (detected[1], target)
    if are_swapped(detected, (source, target) if source_lang and target_lang else declared):
        raise InputError(
            f"the sides are swapped: the source is in {detected[0]} and the target in {detected[1]}"
        )
    if UNDETERMINED in (source, target) or source == target:
        raise InputError(
            f"a memory needs two different languages, and these are {source} and {target}: "
            "give the source language and the target language"
        )
    return codes[0], codes[1]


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
            _INSERT, (part.id, number, stamp, *map(key, texts), *texts, seconds, *regions)
        )
        if stored == number:
            new.append(texts)
    for side, column in enumerate(zip(*new, strict=True)):
        index.add(database, part.id, side, part.size, column)
    database.execute(
        "UPDATE parts SET size = ?, last_stamp = ? WHERE id = ?", (part.size + len(new), stamp, part.id)
    )
    return len(new)
