"""The paragraphs of an e-book, in its reading order."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from aligner.errors import InputError
from aligner.formats.documents import html
from aligner.formats.streams.archive import Archive
from aligner.formats.streams.reading import decode

_ENCRYPTION = "META-INF/encryption.xml"


def paragraphs(data: bytes) -> Iterator[str]:
    archive = Archive(data)
    package_name = next(archive.parse("META-INF/container.xml").iter("{*}rootfile")).get("full-path", "")
    package = archive.parse(package_name)
    items = {item.get("id"): item for item in package.iter("{*}item")}
    references = archive.parse(_ENCRYPTION).iter("{*}CipherReference") if _ENCRYPTION in archive.names else ()
    encrypted = {unquote(reference.get("URI", "")) for reference in references}
    for entry in package.iter("{*}itemref"):
        item = items[entry.get("idref")]
        if "html" not in item.get("media-type", "html"):
            continue
        name = posixpath.normpath(
            posixpath.join(posixpath.dirname(package_name), unquote(item.get("href", "")))
        )
        if name in encrypted:
            raise InputError("the book is protected by DRM, so its text cannot be read")
        yield from html.paragraphs(decode(archive.read(name), None, name))
