"""The public data sets, split into what may be tuned on and what is reported."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polib
from xopen import xopen

from aligner.formats import read_corpus, read_lines
from aligner.formats.gold import read_gold_folder
from aligner.text.languages.codes import canonical
from aligner.text.normalization import fold
from aligner.text.sentences.splitting import join_sentences

NTREX_TUNING_LINES = 500
PARACRAWL_TUNING, PARACRAWL_REPORT = ("de", "fi", "el"), ("fr", "es", "pl")

Pairs = list[tuple[str, str]]


class Translations(NamedTuple):
    name: str
    source_lang: str
    target_lang: str
    pairs: Pairs


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder of data sets")
    return arguments


def corpus(*paths: Path) -> Pairs:
    with read_corpus(paths) as records:
        return [(record.pair.source.strip(), record.pair.target.strip()) for record in records]


def ntrex(data: Path, *, tuning: bool = False) -> dict[str, Pairs]:
    """English with each other language, by canonical code."""
    folder = data / "parallel/ntrex"
    part = slice(NTREX_TUNING_LINES) if tuning else slice(NTREX_TUNING_LINES, None)
    return {
        canonical(path.suffixes[0][1:]): corpus(folder / "newstest2019-src.eng.txt", path)[part]
        for path in sorted(folder.glob("newstest2019-ref.*.txt"))
    }


def wmt22(data: Path, *, tuning: bool = False) -> Pairs:
    name = "zh-en" if tuning else "en-zh"
    return corpus(data / f"parallel/wmt22/{name}.en", data / f"parallel/wmt22/{name}.zh")


def paracrawl(data: Path, lang: str) -> list[tuple[str, str, str]]:
    """Source, target and label, of the rows labelled valid, free, misaligned or wrong language."""
    rows = (line.split("\t") for line in read_lines(data / f"filter/paracrawl/en-{lang}.tsv"))
    return [(row[0].strip(), row[1].strip(), row[2]) for row in rows if row[2] in ("V", "F", "A", "L")]


def distinct(pairs: Pairs) -> Pairs:
    return list(dict.fromkeys(pairs))


def unambiguous(pairs: Pairs) -> Pairs:
    """No sentence twice, or a sentence drawn as unrelated could have a translation on the other side."""
    by_source = {fold(source): (source, target) for source, target in pairs}
    return list({fold(target): (source, target) for source, target in by_source.values()}.values())


def catalogs(*paths: Path) -> Pairs:
    """The translated entries of PO files, each once."""
    entries = []
    for path in paths:
        with xopen(path, "rt", encoding="utf-8") as file:
            entries += polib.pofile(file.read()).translated_entries()
    return distinct(
        [(entry.msgid.strip(), (entry.msgstr or entry.msgstr_plural[0]).strip()) for entry in entries]
    )


def python_docs(data: Path, *, tuning: bool = False) -> Pairs:
    paths = sorted((data / "parallel/python-docs").glob("*/*.po.xz"))
    return catalogs(*(path for path in paths if (path.parent.name != "library") == tuning))


def gold_pairs(folder: Path) -> Pairs:
    """The two-sided links of an alignment set."""
    return [
        (join_sentences(each.source[i] for i in rows), join_sentences(each.target[j] for j in columns))
        for each in read_gold_folder(folder)
        for rows, columns in filter(all, each.links)
    ]


def tuning_translations(data: Path) -> Iterator[Translations]:
    """The sets of true pairs that may be tuned on, each in the order of its text."""
    parallel = data / "parallel"
    yield Translations("wmt22", "en", "zh", wmt22(data, tuning=True))
    yield Translations("python-docs", "en", "zh", python_docs(data, tuning=True))
    yield Translations("tatoeba-zh", "en", "zh", corpus(parallel / "tatoeba-zh/train.tsv")[::10])
    for lang, pairs in ntrex(data, tuning=True).items():
        yield Translations("ntrex", "en", lang, pairs)
    for lang in ("zh", "fr"):
        yield Translations("tico19", "en", lang, corpus(parallel / f"tico19/all.en-{lang}.tmx"))
    for path in sorted((parallel / "tatoeba-test").glob("*.eng")):
        lang = path.suffixes[0][1:4]
        sides = read_lines(path), read_lines(path.with_suffix(f".{lang}"))
        yield Translations("tatoeba", "en", canonical(lang), list(zip(*sides, strict=True)))
    for path in sorted((parallel / "django").glob("core.*.po")):
        yield Translations("django", "en", canonical(path.suffixes[0][1:]), catalogs(path))
    for lang in PARACRAWL_TUNING:
        valid = [(source, target) for source, target, label in paracrawl(data, lang) if label in "VF"]
        yield Translations("paracrawl", "en", lang, valid)


def tuning_links(data: Path) -> Iterator[Translations]:
    """The links of the sets that alignment is fitted to."""
    for path in sorted((data / "align/fit").glob("*.*-*")):
        source_lang, target_lang = path.suffix[1:].split("-")
        yield Translations(path.stem, source_lang, target_lang, gold_pairs(path))
