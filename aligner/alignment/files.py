"""Aligning two files, or the two languages of one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from aligner.alignment.align import align
from aligner.alignment.bilingual.sides import Declared, both_sides, wanted_parts
from aligner.alignment.document import Text, is_timed, texts_of
from aligner.alignment.options import AlignOptions
from aligner.alignment.results import Alignment, AlignmentStats, WriteAlignment, alignment_writer
from aligner.errors import InputError
from aligner.formats import read_lines
from aligner.formats.documents.plain import PlainText
from aligner.formats.documents.reading import PLAIN_TEXT, DocumentFile
from aligner.formats.gold import read_links
from aligner.runtime.paths import STANDARD_STREAM, StrPath, display_name
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.resolving import LanguageCodes, resolve


@dataclass(frozen=True)
class FileOptions:
    output: Sequence[str] = (STANDARD_STREAM,)  # a file, a file for each language, or a folder
    format: str | None = None
    lines: bool = False
    encoding: str | None = None

    def read(self, path: StrPath) -> Text:
        if self.lines:
            return read_lines(path, self.encoding)
        file = DocumentFile.read(path, self.encoding)
        # Blocks are saved and sent to other processes, and need no skeleton.
        return file.text() if file.format is PLAIN_TEXT else file.parse().blocks or ""


def read_sides(
    paths: Sequence[StrPath], read: Callable[[StrPath], Text], codes: LanguageCodes
) -> tuple[Text, Text, Declared]:
    """What to align of one document or of two, and its languages as far as they are known."""
    declared = codes.source_lang, codes.target_lang
    texts = [read(path) for path in paths]
    if len(texts) == 2:
        # A string that a caller gives is used whole, and a text file is a document like any other.
        opened = [PlainText(text) if isinstance(text, str) else text for text in texts]
        wanted = wanted_parts(opened[0], opened[1], declared)
        source, target = (texts[side] if wanted[side] is opened[side] else wanted[side] for side in (0, 1))
        return source, target, declared
    try:
        return both_sides(texts[0], declared)
    except InputError as error:
        raise InputError(f"{display_name(paths[0])}: {error}") from error


@dataclass
class Summary:
    documents: dict[str, AlignmentStats] = field(default_factory=dict)
    not_carried: int = 0  # links that the output's format has no place for
    unpaired: list[Path] = field(default_factory=list)
    not_documents: list[Path] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    signature: str = ""

    def add(self, name: str, alignment: Alignment, write: WriteAlignment) -> None:
        self.not_carried += write(alignment, name)
        self.documents[name], self.signature = alignment.stats, alignment.signature


def align_files(
    source: str,
    target: str | None,
    files: FileOptions,
    options: AlignOptions,
    *,
    source_translation: StrPath | None = None,
    target_translation: StrPath | None = None,
    anchors: StrPath | None = None,
    fitted: Path | None = None,
    progress: Progress = silent,
) -> Summary:
    if source == target == STANDARD_STREAM:
        raise InputError("only one of the two documents can be -")
    paths = [source] if target is None else [source, target]
    *texts, known = read_sides(paths, files.read, options)
    langs = resolve(known[0], texts_of(texts[0])).code, resolve(known[1], texts_of(texts[1])).code
    summary = Summary()
    timed = any(map(is_timed, texts))
    with alignment_writer(files.output, langs, files.format, fast=options.fast, timed=timed) as write:
        alignment = align(
            texts[0],
            texts[1],
            options,
            source_lang=langs[0],
            target_lang=langs[1],
            source_translation=read_lines(source_translation, files.encoding) if source_translation else None,
            target_translation=read_lines(target_translation, files.encoding) if target_translation else None,
            anchors=read_links(anchors) if anchors else (),
            fitted=fitted,
            progress=progress,
        )
        summary.add(Path(display_name(source)).name, alignment, write)
    return summary
