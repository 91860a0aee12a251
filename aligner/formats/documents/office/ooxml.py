"""What DOCX and PPTX share: links between parts, and runs."""

import posixpath
from collections.abc import Hashable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from aligner.errors import InputError
from aligner.formats.corpora.segment_text import xml_safe
from aligner.formats.streams.archive import Archive
from aligner.formats.streams.xml import Element, local_name, sibling_tag

# Editors cut a sentence into runs over these, and a reader hardly sees them.
_UNSEEN_PROPERTIES = {
    "lang", "altLang", "noProof", "dirty", "err", "smtClean", "kern", "spacing", "spc", "w", "hint",
    "webHidden", "bCs", "iCs", "szCs", "cs", "cstheme", "ea", "eastAsia", "eastAsiaTheme",
    "hAnsi", "hAnsiTheme",
}  # fmt: skip
_NOTHING_IN_THEMSELVES = {"rPr", "rFonts"}


class Relationship(NamedTuple):
    kind: str
    target: str  # a part's name, or an address


def relationships(archive: Archive, part: str) -> dict[str, Relationship]:
    """By their ids."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    found = {}
    for link in archive.parse(listing).iter("{*}Relationship") if listing in archive.names else ():
        target = link.get("Target", "")
        if link.get("TargetMode") != "External":
            target = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
            target = target if target in archive.names else unquote(target)
        found[link.get("Id", "")] = Relationship(link.get("Type", "").rpartition("/")[2], target)
    return found


def parts_of_kind(archive: Archive, links: dict[str, Relationship], *kinds: str) -> list[str]:
    return [link.target for link in links.values() if link.kind in kinds and link.target in archive.names]


def main_part(archive: Archive, root_name: str) -> tuple[str, Element]:
    names = parts_of_kind(archive, relationships(archive, ""), "officeDocument")
    root = archive.parse(names[0]) if names else None
    if root is None or local_name(root) != root_name:
        raise InputError(f"the archive holds no {root_name}; check the file's extension")
    return names[0], root


def look(properties: Element | None) -> Hashable:
    found = []
    for element in () if properties is None else properties.iter("{*}*"):
        name = local_name(element)
        settings = ((str(key).rpartition("}")[2], setting) for key, setting in element.items())
        shown = sorted(setting for setting in settings if setting[0] not in _UNSEEN_PROPERTIES)
        if name not in _UNSEEN_PROPERTIES and (shown or name not in _NOTHING_IN_THEMSELVES):
            found.append((name, *shown))
    return tuple(found)


def run_properties(paragraphs: list[Element]) -> Iterator[Element]:
    """Of each run with text; a run that has none is given them."""
    for paragraph in paragraphs:
        for run in list(paragraph.iter(sibling_tag(paragraph, "r"))):
            if run.find("{*}t") is not None:
                if local_name(run[0]) != "rPr":
                    run.insert(0, run.makeelement(sibling_tag(run, "rPr")))
                yield run[0]


def add_text(run: Element, text: str) -> Element:
    element = etree.SubElement(run, sibling_tag(run, "t"))
    element.text = xml_safe(text)
    return element
