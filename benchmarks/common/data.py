"""The public data sets, split into what may be tuned on and what is reported."""

import argparse
from pathlib import Path

from aligner.formats import read_corpus, read_lines
from aligner.text.languages.codes import canonical
from aligner.text.normalization import fold

NTREX_TUNING_LINES = 500
PARACRAWL_TUNING, PARACRAWL_REPORT = ("de", "fi", "el"), ("fr", "es", "pl")

Pairs = list[tuple[str, str]]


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
