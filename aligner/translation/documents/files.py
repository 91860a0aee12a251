"""Translating a file into a file of the same format, or into plain text."""

from codecs import BOM_UTF8
from dataclasses import dataclass, fields
from typing import Unpack

from aligner.errors import InputError
from aligner.formats.documents.reading import MARKDOWN, MDX, PDF, PLAIN_TEXT, DocumentFile
from aligner.formats.streams.writing import check_named_format, open_output, refuse_overwriting
from aligner.runtime.paths import StrPath, extension, is_stream
from aligner.translation import pretranslation
from aligner.translation.documents.content import MethodOptions, TranslateOptions, translate_documents
from aligner.translation.results import Translation
from aligner.translation.translate import translate

PDF_AS_TEXT = "a PDF comes back as plain text, without its layout"
_SAME_FORMAT = ({".html", ".htm", ".xhtml"}, {*MARKDOWN.extensions, *MDX.extensions})


@dataclass(frozen=True, slots=True)
class _PdfTranslation(Translation):
    @property
    def warnings(self) -> list[str]:
        return [*filter(None, [self.warning]), PDF_AS_TEXT]


def translate_file(
    path: StrPath,
    output: StrPath,
    *,
    target_lang: str | None = None,
    source_lang: str | None = None,
    encoding: str | None = None,
    lines: bool = False,
    **options: Unpack[MethodOptions],
) -> Translation:
    """Under the input's extension, `output` is that file translated; under `.txt`, it is plain text.

    With `lines`, it has a line for each of `read_lines`. Only XLIFF and PO can do without `target_lang`.
    """
    refuse_overwriting([path], [output])
    if extension(path) in pretranslation.EXTENSIONS:
        return pretranslation.pretranslate(
            path, output, source_lang=source_lang, target_lang=target_lang, encoding=encoding, **options
        )
    if not target_lang:
        raise InputError("name the language to translate into (--target-lang)")
    given: TranslateOptions = {**options, "target_lang": target_lang, "source_lang": source_lang}
    file = DocumentFile.read(path, encoding)
    keeps_format = _keeps_format(file, path, output, lines)
    with open_output(output) as stream:
        data, result = _in_own_format(file, given) if keeps_format else _as_text(file, lines, given)
        is_open_line = not keeps_format and is_stream(output) and not data.endswith(b"\n")
        stream.write(data + b"\n" * is_open_line)
    if file.format is PDF:
        return _PdfTranslation(**{field.name: getattr(result, field.name) for field in fields(result)})
    return result


def known_languages(
    path: StrPath, source_lang: str | None, target_lang: str | None, encoding: str | None = None
) -> tuple[str | None, str | None]:
    """Those that are given, or else those that an XLIFF or PO file declares."""
    if extension(path) not in pretranslation.EXTENSIONS:
        return source_lang, target_lang
    source, target = pretranslation.declared_languages(path, encoding)
    return source_lang or source, target_lang or target


def translated_extension(path: StrPath) -> str:
    """The extension under which a file's translation keeps the most of it."""
    return ".txt" if extension(path) in ("", *PDF.extensions) else extension(path)


def _in_own_format(file: DocumentFile, options: TranslateOptions) -> tuple[bytes, Translation]:
    document = file.parse()
    (changes,), result = translate_documents([document], **options)
    return BOM_UTF8 * file.has_byte_order_mark + document.rewritten(changes, options["target_lang"]), result


def _as_text(file: DocumentFile, lines: bool, options: TranslateOptions) -> tuple[bytes, Translation]:
    if lines:
        result = translate(file.lines(), **options)
        return "".join(f"{line}\n" for line in result.translation).encode(), result
    text = str(file.content) if file.format is PLAIN_TEXT else f"{file.text()}\n"
    result = translate([text], **options)
    return result.translation[0].encode(), result


def _keeps_format(file: DocumentFile, path: StrPath, output: StrPath, lines: bool) -> bool:
    """Refuses a name that promises another format than the file can come back in."""
    own, wanted = extension(path), extension(output)
    if file.format is PDF and wanted in PDF.extensions:
        raise InputError(f"{PDF_AS_TEXT}; end the name {output} in .txt")
    if lines or file.format in (PLAIN_TEXT, PDF):
        check_named_format(output)
        return False
    names = (
        [own, *(name for same in _SAME_FORMAT if own in same for name in same)]
        if own
        else file.format.extensions
    )
    check_named_format(output, *names)
    return wanted in names or (is_stream(output) and file.format.is_text)
