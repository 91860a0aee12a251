"""Adding pairs to a memory: all of them, or none."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from sqlite3 import Connection

from aligner.errors import InputError
from aligner.formats.corpus_input import CorpusInput
from aligner.formats.record import peek
from aligner.formats.streams import StrPath
from aligner.memory import index
from aligner.memory.database import writing
from aligner.memory.keys import key
from aligner.memory.parts import Part, between, stored_parts
from aligner.pair import Pair
from aligner.progress import Progress, silent
from aligner.text.detection import detect
from aligner.text.languages import UNDETERMINED, canonical
from aligner.validation import check_name

_SAMPLE_PAIRS = 200
_PAIRS_AT_ONCE = 16_384
_UNDECODED = re.compile("[\ud800-\udfff]")

_Texts = tuple[str, str]


@dataclass(frozen=True, slots=True)
class Imported:
    name: str
    source_lang: str
    target_lang: str
    added: int
    known: int  # pairs that the memory had already
    skipped: int  # pairs with an empty side or with broken characters, and malformed rows


def import_corpus(
    name: str, corpus: CorpusInput | StrPath | Sequence[StrPath], progress: Progress = silent
) -> Imported:
    """From a file, or two line-aligned ones. A `CorpusInput` also gives languages, columns and the like."""
    check_name(name, "memory")
    with (corpus if isinstance(corpus, CorpusInput) else CorpusInput(corpus)).open() as opened:
        pairs = (("", "") if record.malformed else record.pair for record in opened)
        return import_pairs(
            name, pairs, source_lang=opened.source_lang, target_lang=opened.target_lang, progress=progress
        )


def import_pairs(
    name: str,
    pairs: Iterable[Pair | _Texts],
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    progress: Progress = silent,
) -> Imported:
    """Creates the memory if need be. Of a source's translations, the one imported last is used."""
    check_name(name, "memory")
    counts: Counter[str] = Counter()
    sample, usable = peek(_usable(pairs, counts), _SAMPLE_PAIRS)
    if not sample:
        raise InputError("there is no pair with text on both sides to import")
    codes = _languages(sample, source_lang, target_lang)
    with writing() as database:
        part = _part(database, name, *codes)
        size = part.size
        while batch := list(islice(usable, min(_PAIRS_AT_ONCE, index.BLOCK - size % index.BLOCK))):
            size += _store(database, part.id, size, [pair[::-1] for pair in batch] if part.side else batch)
            progress("Pairs", counts.total(), None)
    added = size - part.size
    return Imported(name, *codes, added, counts["usable"] - added, counts["skipped"])


def _usable(pairs: Iterable[Pair | _Texts], counts: Counter[str]) -> Iterator[_Texts]:
    for pair in pairs:
        source, target = map(str.strip, (pair.source, pair.target) if isinstance(pair, Pair) else pair)
        is_usable = source and target and not _UNDECODED.search(source + target)
        counts["usable" if is_usable else "skipped"] += 1
        if is_usable:
            yield source, target


def _languages(sample: list[_Texts], source_lang: str | None, target_lang: str | None) -> tuple[str, str]:
    detected = [detect(side) for side in zip(*sample, strict=True)]
    codes = [
        given.strip() if given and canonical(given) != UNDETERMINED else found
        for given, found in zip((source_lang, target_lang), detected, strict=True)
    ]
    source, target = map(canonical, codes)
    if UNDETERMINED in (source, target) or source == target:
        raise InputError(
            f"a memory needs two different languages, and these are {source} and {target}: "
            "give the source language and the target language"
        )
    if detected == [target, source]:
        raise InputError(f"the sides are swapped: the source is in {target} and the target in {source}")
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


def _store(database: Connection, part: int, first: int, pairs: list[_Texts]) -> int:
    """How many were new. One that was there already becomes the newest again."""
    [(stamp,)] = database.execute("SELECT max(last_stamp) FROM parts")
    new: list[_Texts] = []
    for pair in pairs:
        stamp, number = stamp + 1, first + len(new)
        [(stored,)] = database.execute(
            "INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (part, key0, key1) DO UPDATE "
            "SET stamp = excluded.stamp, text0 = excluded.text0, text1 = excluded.text1 RETURNING number",
            (part, number, stamp, *map(key, pair), *pair),
        )
        if stored == number:
            new.append(pair)
    for side, texts in enumerate(zip(*new, strict=True)):
        index.add(database, part, side, first, texts)
    database.execute(
        "UPDATE parts SET size = ?, last_stamp = ? WHERE id = ?", (first + len(new), stamp, part)
    )
    return len(new)
