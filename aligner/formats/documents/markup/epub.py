"""An e-book: its pages in reading order, and its tables of contents."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import unquote

from aligner.errors import InputError
from aligner.formats.documents.blocks import Block, Content, ParsedDocument
from aligner.formats.documents.markup.html import Html
from aligner.formats.documents.markup.tags import shifting_classes
from aligner.formats.streams.archive import Archive
from aligner.formats.streams.reading import decode
from aligner.formats.streams.xml import Element, language_tag

_ENCRYPTION = "META-INF/encryption.xml"
_LANGUAGE = re.compile(rb"(<dc:language\b[^<>]*>)[^<]+")


class Epub(ParsedDocument):
    def __init__(self, data: bytes) -> None:
        self._archive = archive = Archive(data)
        package_name = next(archive.parse("META-INF/container.xml").iter("{*}rootfile")).get("full-path", "")
        self._package, package = package_name, archive.parse(package_name)

        def name_of(item: Element) -> str:
            folder = posixpath.dirname(package_name)
            return posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))

        items = {item.get("id"): item for item in package.iter("{*}item")}
        listed = (items[entry.get("idref")] for entry in package.iter("{*}itemref"))
        spine = [name_of(item) for item in listed if "html" in item.get("media-type", "html")]
        others = (name_of(item) for item in items.values() if _holds_text(item))
        names = dict.fromkeys([*spine, *(name for name in others if name in archive.names)])
        if not _encrypted(archive).isdisjoint(names):
            raise InputError("the book is protected by DRM, so its text cannot be read")
        sheets = (archive.read(name) for name in sorted(archive.names) if name.endswith(".css"))
        classes = shifting_classes(b"".join(sheets).decode(errors="replace"))
        self._pages = {name: Html(decode(archive.read(name), None, name), classes) for name in names}
        self.blocks = list(_in_one_book([self._pages[name] for name in dict.fromkeys(spine)]))

    @property
    def translatable(self) -> list[Block]:
        return [block for page in self._pages.values() for block in page.translatable]

    def rewritten(self, contents: Mapping[int, Content], lang: str | None = None) -> bytes:
        parts, first = {}, 0
        for name, page in self._pages.items():
            numbers = range(first, first := first + len(page.translatable))
            if own := {number - numbers.start: contents[number] for number in numbers if number in contents}:
                parts[name] = page.rewritten(own, lang)
        if lang and parts:
            declaration = rb"\g<1>" + language_tag(lang).encode()
            parts[self._package] = _LANGUAGE.sub(declaration, self._archive.read(self._package), count=1)
        return self._archive.rewritten(parts)


def _holds_text(item: Element) -> bool:
    return item.get("media-type") in ("application/xhtml+xml", "application/x-dtbncx+xml")


def _encrypted(archive: Archive) -> set[str]:
    references = archive.parse(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in archive.names else ()
    return {unquote(reference.get("URI", "")) for reference in references}


def _in_one_book(pages: list[Html]) -> Iterator[Block]:
    """Each page numbers its tables from 0."""
    tables: dict[tuple[int, int], int] = {}
    for number, page in enumerate(pages):
        for block in page.blocks:
            if cell := block.cell:
                cell = (tables.setdefault((number, cell[0]), len(tables)), *cell[1:])
            yield replace(block, cell=cell)
