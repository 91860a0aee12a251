"""Parts of the zip archives that DOCX, EPUB and XLSX files are."""

import io
from contextlib import suppress
from typing import IO
from xml.parsers import expat
from zipfile import ZipFile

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
