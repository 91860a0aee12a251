"""The paragraphs of a Word document: its body, tables and text boxes, then its notes."""

import posixpath
from collections.abc import Iterator

from aligner.formats.streams.archive import Archive
from aligner.formats.streams.xml import Element, local_name

# Tracked deletions, the second copy of a text box, phonetic guides, and the definitions of tab stops.
_UNSEEN = {"del", "moveFrom", "Fallback", "rt", "pPr"}
_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def paragraphs(data: bytes) -> Iterator[str]:
    archive = Archive(data)
    links = {link.get("Type", "").rpartition("/")[2]: link for link in archive.parse("_rels/.rels")}
    main = links["officeDocument"].get("Target", "").lstrip("/")
    body = archive.parse(main)
    if local_name(body) != "document":
        raise ValueError(f"it holds a {local_name(body)}")
    yield from _paragraphs(body, [])
    for notes in ("footnotes.xml", "endnotes.xml"):
        if (name := posixpath.join(posixpath.dirname(main), notes)) in archive.names:
            yield from _paragraphs(archive.parse(name), [])


def _paragraphs(element: Element, text: list[str]) -> Iterator[str]:
    """The paragraphs inside an element. Text outside them is added to `text`, the paragraph around it."""
    for child in element:
        name = local_name(child)
        if name == "p":
            own: list[str] = []
            boxes = list(_paragraphs(child, own))
            yield "".join(own)
            yield from boxes
        elif name == "t":
            text.append(child.text or "")
        elif name in _CHARACTERS:
            text.append(_CHARACTERS[name])
        elif name not in _UNSEEN:
            yield from _paragraphs(child, text)
