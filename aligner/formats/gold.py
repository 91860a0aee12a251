"""Links as sentence numbers: `[0, 1]:[2]`, one a line, counted from 0."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from aligner.errors import InputError
from aligner.formats.corpus import names_corpus, read_corpus
from aligner.formats.documents.reading import read_lines
from aligner.links import Link
from aligner.runtime.paths import StrPath

LINK_EXTENSIONS = (".gold", ".links")

_NUMBERS = r"[\d\s,;]*"
_LINE = re.compile(rf"\s*\[({_NUMBERS})\]\s*:\s*\[({_NUMBERS})\]\s*(:[-+\d.e\s]*)?")  # Vecalign adds a cost


@dataclass(frozen=True)
class GoldDocument:
    source: list[str]
    target: list[str]
    links: list[Link]


def read_links(path: StrPath) -> list[Link]:
    """From a file of links, or from any table that `align` wrote."""
    if names_corpus(path):
        return _from_table(path)
    links = []
    for number, line in enumerate(read_lines(path), 1):
        if found := _LINE.fullmatch(line):
            links.append(Link(_numbers(found[1]), _numbers(found[2])))
        elif line.strip():
            raise InputError(f"{path}, line {number}: a link is written as [0, 1]:[2], not as {line[:40]!r}")
    if not links:
        raise InputError(f"{path} holds no links")
    return links


def format_links(links: Iterable[Link]) -> str:
    return "".join(f"{list(source)}:{list(target)}\n" for source, target in links)


def read_gold_folder(
    folder: Path, source_lang: str | None = None, target_lang: str | None = None
) -> list[GoldDocument]:
    """Each NAME.gold with NAME.SOURCE and NAME.TARGET, by default as in a folder SET.SOURCE-TARGET."""
    named = folder.resolve().suffix[1:].split("-")
    if not (source_lang and target_lang):
        if len(named) != 2:
            raise InputError(f"give both languages, or name the folder like {folder.name}.en-zh")
        source_lang, target_lang = named
    documents = []
    for gold in sorted(folder.glob("*.gold")):
        source, target = (read_lines(gold.with_suffix(f".{lang}")) for lang in (source_lang, target_lang))
        links = read_links(gold)
        if any(
            max(ids, default=-1) >= len(side)
            for link in links
            for ids, side in zip(link, (source, target), strict=True)
        ):
            raise InputError(
                f"{gold} counts past a document's end: links count from 0, with {source_lang} first"
            )
        documents.append(GoldDocument(source, target, links))
    if not documents:
        raise InputError(f"{folder} holds no .gold file")
    return documents


def _from_table(path: StrPath) -> list[Link]:
    with read_corpus(path) as corpus:
        sides = [(record.field("source_ids") or "", record.field("target_ids") or "") for record in corpus]
    if not all(any(link) and re.fullmatch(_NUMBERS, "".join(link)) for link in sides):
        raise InputError(f"{path} does not give source_ids and target_ids for each pair")
    return [Link(_numbers(source), _numbers(target)) for source, target in sides]


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)))
