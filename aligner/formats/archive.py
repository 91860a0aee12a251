"""Parts of the zip archives that DOCX and EPUB files are."""

import io
from zipfile import ZipFile

from lxml import etree

from aligner.errors import InputError
from aligner.formats.documents import check_size
from aligner.formats.xml import SAFE_PARSING, Element


class Archive:
    def __init__(self, data: bytes) -> None:
        self._zip = ZipFile(io.BytesIO(data))
        self._unpacked = 0
        self.names = set(self._zip.namelist())

    def read(self, name: str) -> bytes:
        self._unpacked += self._zip.getinfo(name).file_size
        check_size(self._unpacked, "it")
        return self._zip.read(name)

    def parse(self, name: str) -> Element:
        root = etree.fromstring(self.read(name), etree.XMLParser(**SAFE_PARSING))
        for entity in root.iter(etree.Entity):
            raise InputError(f"{name} uses the XML entity {entity.text}, which is not expanded")
        return root
