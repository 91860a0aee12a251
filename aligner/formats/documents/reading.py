"""Opening a document: the table of formats, and a document's text."""

import os
import re
from codecs import BOM_UTF8
from dataclasses import dataclass
from pkgutil import resolve_name

from aligner.errors import AlignerError, InputError
from aligner.formats.documents.blocks import ParsedDocument
from aligner.formats.streams.reading import BYTE_ORDER_MARKS, SAMPLE_BYTES, decode, line_ending, read_whole
from aligner.runtime.paths import StrPath, display_name, extension


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    parser: str  # a ParsedDocument, named so that its libraries load only when they are needed
    is_text: bool = False  # whether the parser takes decoded text, or bytes
    signature: bytes | None = None  # a pattern for its first bytes, for a file whose name does not tell


PLAIN_TEXT = Format("text", (".txt",), "plain:PlainText", is_text=True)
MARKDOWN = Format("Markdown", (".md", ".markdown"), "markup.markdown:Markdown", is_text=True)
MDX = Format("MDX", (".mdx",), "markup.markdown:Mdx", is_text=True)
PDF = Format("PDF", (".pdf",), "pdf.document:Pdf", signature=rb"%PDF-")
SUBTITLES = Format(
    "subtitle",
    (".srt", ".vtt", ".ass", ".ssa"),
    "subtitles.document:Subtitles",
    is_text=True,
    signature=rb"(\xef\xbb\xbf)?\s*(WEBVTT|\[Script Info\])|.{0,100}\d --> \d\d:",
)
FORMATS = (
    PLAIN_TEXT,
    MARKDOWN,
    MDX,
    Format(
        "HTML",
        (".html", ".htm", ".xhtml"),
        "markup.html:Html",
        is_text=True,
        signature=rb"(?i)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)",
    ),
    Format("EPUB", (".epub",), "markup.epub:Epub", signature=rb"PK\x03\x04.*application/epub\+zip"),
    Format("ODT", (".odt",), "office.odt:Odt", signature=rb"PK\x03\x04.{0,100}opendocument"),
    Format("PPTX", (".pptx",), "office.pptx:Pptx", signature=rb"PK\x03\x04.*PK\x03\x04.{26}ppt/"),
    Format("DOCX", (".docx",), "office.docx:Docx", signature=rb"PK\x03\x04"),
    PDF,
    SUBTITLES,
)
DOCUMENT_EXTENSIONS = tuple(suffix for each in FORMATS for suffix in each.extensions)
_OTHER_EXTENSIONS = re.compile(
    r"\.(docm?|dot[xm]?|rtf|wp[sd]|pages|ppt|ppsx?|key|od[ps]|fodt|xlsx?|mobi|azw3?|fb2|idml|tex|ipynb|mht(ml)?|eml"
    r"|xml|json|tmx|tbx|xlf|(sdl|mq)?xliff|pot?|ttml|sbv)"
)
_OTHER_SIGNATURES = {
    b"{\\rtf": "an RTF file; save it as DOCX",
    b"\xd0\xcf\x11\xe0": "an old Office file, or one with a password; save it as DOCX or PPTX, without one",
    b"%!PS": "a PostScript file; save it as PDF",
}


@dataclass(frozen=True)
class DocumentFile:
    """A file's content and its format. It is read once, as it may be a pipe."""

    name: str
    format: Format
    content: str | bytes
    has_byte_order_mark: bool

    @classmethod
    def read(cls, path: StrPath, encoding: str | None = None) -> "DocumentFile":
        data = read_whole(path)
        format = _format_of(os.fspath(path), data[:SAMPLE_BYTES])
        content = decode(data, encoding, os.fspath(path)) if format.is_text else data
        return cls(display_name(path), format, content, data.startswith(BYTE_ORDER_MARKS))

    def parse(self) -> ParsedDocument:
        parser = resolve_name(f"{__package__}.{self.format.parser}")
        try:
            document: ParsedDocument = parser(self.content)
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
    refusal = f"{display_name(path)} is not a document that can be read"
    for signature, what in _OTHER_SIGNATURES.items():
        if head.removeprefix(BOM_UTF8).lstrip().startswith(signature):
            raise InputError(f"{refusal}: it is {what}")
    if _OTHER_EXTENSIONS.fullmatch(suffix):
        raise InputError(f"{refusal}; use {', '.join(DOCUMENT_EXTENSIONS)}")
    for each in FORMATS:
        if suffix in each.extensions or (
            not suffix and each.signature and re.match(each.signature, head, re.DOTALL)
        ):
            return each
    return PLAIN_TEXT
