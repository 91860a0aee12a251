"""Aligning two files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from aligner.alignment.align import align
from aligner.alignment.document import Text
from aligner.alignment.options import AlignOptions
from aligner.alignment.results import Alignment, AlignmentStats, WriteAlignment, alignment_writer
from aligner.errors import InputError
from aligner.formats import read_document, read_lines
from aligner.formats.gold import read_links
from aligner.runtime.paths import STANDARD_STREAM, StrPath, display_name
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.resolving import resolve


@dataclass(frozen=True)
class FileOptions:
    output: Sequence[str] = (STANDARD_STREAM,)  # a file, a file for each language, or a folder
    format: str | None = None
    lines: bool = False
    encoding: str | None = None

    def read(self, path: str | Path) -> Text:
        return (read_lines if self.lines else read_document)(path, self.encoding)


@dataclass
class Summary:
    documents: dict[str, AlignmentStats] = field(default_factory=dict)
    not_carried: int = 0  # one-sided links that the output's format has no place for
    unpaired: list[Path] = field(default_factory=list)
    not_documents: list[Path] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)
    signature: str = ""

    def add(self, name: str, alignment: Alignment, write: WriteAlignment) -> None:
        self.not_carried += write(alignment, name)
        self.documents[name], self.signature = alignment.stats, alignment.signature


def align_files(
    source: str,
    target: str,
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
    texts = files.read(source), files.read(target)
    langs = resolve(options.source_lang, texts[0]).code, resolve(options.target_lang, texts[1]).code
    summary = Summary()
    with alignment_writer(files.output, langs, files.format) as write:
        alignment = align(
            *texts,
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
