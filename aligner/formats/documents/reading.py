"""Opening a document: the table of formats, and a document's text."""

import os
import re
from dataclasses import dataclass
from pkgutil import resolve_name

from aligner.errors import AlignerError, InputError
from aligner.formats.documents.blocks import Block, ParsedDocument
from aligner.formats.streams.reading import SAMPLE_BYTES, decode, line_ending, read_whole
from aligner.runtime.paths import StrPath, display_name, extension


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    parser: str  # a ParsedDocument, named so that its libraries load only when they are needed
    is_text: bool = False  # whether the parser takes decoded text, or bytes
    signature: bytes | None = None  # a pattern for its first bytes, for a file whose name does not tell


PLAIN_TEXT = Format("text", (".txt",), "plain:PlainText", is_text=True)
MARKDOWN = Format("Markdown", (".md",), "plain:PlainText", is_text=True)
PDF = Format("PDF", (".pdf",), "pdf:paragraphs", signature=rb"%PDF-")
FORMATS = (
    PLAIN_TEXT,
    MARKDOWN,
    Format(
        "HTML",
        (".html", ".htm", ".xhtml"),
        "html:paragraphs",
        is_text=True,
        signature=rb"(?i)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)",
    ),
    Format("EPUB", (".epub",), "epub:paragraphs", signature=rb"PK\x03\x04.*application/epub\+zip"),
    Format("DOCX", (".docx",), "docx:paragraphs", signature=rb"PK\x03\x04"),
    PDF,
    Format("SRT", (".srt",), "srt:paragraphs", is_text=True, signature=rb".{0,100} --> 00:"),
)
DOCUMENT_EXTENSIONS = tuple(suffix for each in FORMATS for suffix in each.extensions)
_NOT_DOCUMENTS = (".doc", ".rtf", ".odt", ".pptx", ".xls", ".xlsx", ".tmx", ".xlf", ".xliff")


@dataclass(frozen=True)
class DocumentFile:
    """A file's content and its format. It is read once, as it may be a pipe."""

    name: str
    format: Format
    content: str | bytes

    @classmethod
    def read(cls, path: StrPath, encoding: str | None = None) -> "DocumentFile":
        data = read_whole(path)
        format = _format_of(os.fspath(path), data[:SAMPLE_BYTES])
        content = decode(data, encoding, os.fspath(path)) if format.is_text else data
        return cls(display_name(path), format, content)

    def parse(self) -> ParsedDocument:
        parser = resolve_name(f"{__package__}.{self.format.parser}")
        try:
            document: ParsedDocument = parser(self.content)
            if not isinstance(document, ParsedDocument):
                paragraphs = [Block((text,)) for text in document]
                document = resolve_name(f"{__package__}.plain:PlainText")("")
                document.blocks = paragraphs
        except AlignerError as error:
            raise type(error)(f"{self.name}: {error}") from error
        except Exception as error:  # the parsers raise all kinds of errors on a damaged file
            raise InputError(f"{self.name} is not a readable {self.format.name} file: {error}") from error
        return document

    def text(self) -> str:
        if self.format is PLAIN_TEXT and isinstance(self.content, str):
            return self.content.replace("\r\n", "\n").replace(line_ending(self.content), "\n")
        return "\n\n".join(self._paragraphs())

    def lines(self) -> list[str]:
        if self.format not in (PLAIN_TEXT, MARKDOWN) or not isinstance(text := self.content, str):
            return self._paragraphs()
        ending = line_ending(text)
        return [line.rstrip("\r") for line in text.removesuffix(ending).split(ending)] if text else []

    def _paragraphs(self) -> list[str]:
        return [text for block in self.parse().blocks if (text := block.repaired)]


def open_document(path: StrPath, encoding: str | None = None) -> ParsedDocument:
    """A file of no known extension is plain text."""
    return DocumentFile.read(path, encoding).parse()


def read_document(path: StrPath, encoding: str | None = None) -> str:
    """Plain text as it is; of any other document, its repaired paragraphs with a blank line between them."""
    return DocumentFile.read(path, encoding).text()


def read_lines(path: StrPath, encoding: str | None = None) -> list[str]:
    """The lines of a text or Markdown file, blank ones too; of any other document, its paragraphs."""
    return DocumentFile.read(path, encoding).lines()


def _format_of(path: str, head: bytes) -> Format:
    suffix = extension(path)
    if suffix in _NOT_DOCUMENTS:
        raise InputError(f"{path} is not a document that can be read; use {', '.join(DOCUMENT_EXTENSIONS)}")
    for each in FORMATS:
        if suffix in each.extensions or (
            not suffix and each.signature and re.match(each.signature, head, re.DOTALL)
        ):
            return each
    return PLAIN_TEXT
