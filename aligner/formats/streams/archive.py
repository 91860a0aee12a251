"""Parts of the zip archives that office documents and e-books are."""

import io
from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile, ZipInfo

from lxml import etree

from aligner.errors import InputError
from aligner.formats.streams.reading import check_size
from aligner.formats.streams.xml import SAFE_PARSING, Element, entities_error, refuse_entities


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(data))
        self._unpacked = 0
        self.names = set(self._zip.namelist())

    def read(self, name: str) -> bytes:
        size = self._zip.getinfo(name).file_size
        self._unpacked += size
        check_size(self._unpacked, "it")
        with self._zip.open(name) as part:
            return part.read(size)  # with no size, a part that lies about its own is unpacked whole

    def parse(self, name: str) -> Element:
        root = etree.fromstring(self.read(name), etree.XMLParser(**SAFE_PARSING))
        refuse_entities(root, name)
        for entity in root.iter(etree.Entity):
            raise InputError(f"{name} uses the XML entity {entity.text}, which is not expanded")
        return root

    def rewritten(self, parts: Mapping[str, bytes]) -> bytes:
        """With new content for these parts. The order and the packing stay, as EPUB and ODT require."""
        check_size(sum(part.file_size for part in self._zip.infolist()), "it")
        with ZipFile(buffer := io.BytesIO(), "w") as new:
            for part in self._zip.infolist():
                new.writestr(copy(part), parts.get(part.filename) or self._unchanged(part))
        return buffer.getvalue()

    def _unchanged(self, part: ZipInfo) -> bytes:
        try:
            with self._zip.open(part) as stream:
                return stream.read(part.file_size)
        except Exception as error:  # each decompressor has its own exception classes
            raise InputError(f"the document's part {part.filename} is damaged: {error}") from error


def refuse_entities_in_parts(file: IO[bytes], name: str) -> None:
    """For openpyxl, whose parser expands them. They can stand only before a part's first element."""

    def refuse(*_: object) -> None:
        raise entities_error(name)

    def stop(*_: object) -> None:
        raise StopIteration

    with ZipFile(file) as archive:
        for part in archive.infolist():
            parser = expat.ParserCreate()
            parser.EntityDeclHandler, parser.StartElementHandler = refuse, stop
            with archive.open(part) as stream, suppress(StopIteration, expat.ExpatError):  # or it is no XML
                while chunk := stream.read(1 << 16):
                    parser.Parse(chunk)
