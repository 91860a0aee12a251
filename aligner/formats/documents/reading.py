"""The text of a document that is to be aligned or translated."""

import os
from collections.abc import Iterable

from aligner.errors import AlignerError, InputError
from aligner.formats.streams.reading import SAMPLE_BYTES, decode, line_ending, read_whole
from aligner.runtime.paths import StrPath, display_name, extension

_KINDS = {
    ".html": "html",
    ".htm": "html",
    ".xhtml": "html",
    ".docx": "docx",
    ".epub": "epub",
    ".srt": "srt",
    ".pdf": "pdf",
}
DOCUMENT_EXTENSIONS = (".txt", ".md", *_KINDS)
_NOT_DOCUMENTS = (".doc", ".rtf", ".odt", ".pptx", ".xls", ".xlsx", ".tmx", ".xlf", ".xliff")


def read_document(path: StrPath, encoding: str | None = None) -> str:
    """The text, with a blank line between paragraphs. A file of no known extension is plain text."""
    content = _read(os.fspath(path), encoding)
    if isinstance(content, str):
        return content.replace("\r\n", "\n").replace(line_ending(content), "\n")
    return "\n\n".join(content)


def read_lines(path: StrPath, encoding: str | None = None) -> list[str]:
    """The lines of a text file, blank ones too; of any other document, its paragraphs or cues."""
    content = _read(os.fspath(path), encoding)
    if not isinstance(content, str):
        return content
    ending = line_ending(content)
    return [line.rstrip("\r") for line in content.removesuffix(ending).split(ending)] if content else []


def _read(path: str, encoding: str | None) -> str | list[str]:
    data, suffix = read_whole(path), extension(path)
    if suffix in _NOT_DOCUMENTS:
        raise InputError(f"{path} is not a document that can be read; use {', '.join(DOCUMENT_EXTENSIONS)}")
    kind = _KINDS.get(suffix) or (None if suffix else _kind_by_content(data[:SAMPLE_BYTES]))
    if kind is None:
        return decode(data, encoding, path)
    text = decode(data, encoding, path) if kind in ("html", "srt") else ""
    try:
        return list(filter(None, map(_one_line, _paragraphs(kind, data, text))))
    except AlignerError as error:
        raise type(error)(f"{display_name(path)}: {error}") from error
    except Exception as error:  # the parsers raise all kinds of errors on a damaged file
        raise InputError(f"{display_name(path)} is not a readable {kind.upper()} file: {error}") from error


def _paragraphs(kind: str, data: bytes, text: str) -> Iterable[str]:
    from aligner.formats.documents import docx, epub, html, pdf, srt  # their parsers are slow to load

    if kind in ("html", "srt"):
        return {"html": html.paragraphs, "srt": srt.paragraphs}[kind](text)
    return {"docx": docx.paragraphs, "epub": epub.paragraphs, "pdf": pdf.paragraphs}[kind](data)


def _kind_by_content(head: bytes) -> str | None:
    """For pipes, which have no extension."""
    if head.startswith(b"PK\x03\x04"):
        return "epub" if b"application/epub+zip" in head else "docx"
    if head.startswith(b"%PDF-"):
        return "pdf"
    if head.removeprefix(b"\xef\xbb\xbf").lstrip().lower().startswith((b"<!doctype html", b"<html")):
        return "html"
    return "srt" if b" --> 00:" in head[:100] else None


def _one_line(paragraph: str) -> str:
    from aligner.text.sentences.splitting import join_sentences

    return join_sentences(paragraph.splitlines())
