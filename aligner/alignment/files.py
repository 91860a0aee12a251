"""Aligning two files, or two folders file by file."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from aligner.alignment.align import align
from aligner.alignment.document import Text
from aligner.alignment.export import ONE_DOCUMENT_EXTENSIONS, WriteAlignment, alignment_writer
from aligner.alignment.pairing import FilePair, documents_in, pair_by_content, pair_by_name
from aligner.alignment.results import Alignment, AlignmentStats
from aligner.cluster import ordered_map
from aligner.errors import InputError
from aligner.formats import read_document, read_lines
from aligner.formats.output import is_stream, refuse_overwriting
from aligner.formats.streams import STANDARD_STREAM, display_name, extension
from aligner.progress import Progress, silent
from aligner.text.detection import detect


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
    failures: list[str] = field(default_factory=list)
    signature: str = ""

    def add(self, name: str, alignment: Alignment, write: WriteAlignment) -> None:
        self.not_carried += write(alignment, name)
        self.documents[name], self.signature = alignment.stats, alignment.signature


def align_files(
    source: str, target: str, files: FileOptions, progress: Progress = silent, **options: Any
) -> Summary:
    """Takes the options of `align`."""
    if source == target == STANDARD_STREAM:
        raise InputError("only one of the two documents can be -")
    refuse_overwriting([source, target], files.output)
    texts = files.read(source), files.read(target)
    langs = _languages(texts, options)
    summary = Summary()
    with alignment_writer(files.output, **langs, format=files.format) as write:
        summary.add(
            Path(display_name(source)).name, align(*texts, progress=progress, **options | langs), write
        )
    return summary


def align_folders(
    source: Path,
    target: Path,
    files: FileOptions,
    *,
    by_content: bool = False,
    ray: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Summary:
    """Into one file, or into a folder with a file for each document. One that cannot be read stops no other."""
    if source.resolve() == target.resolve():
        raise InputError("the source and the target are the same folder; put each language in its own")
    first = files.output[0]
    into_folder = (
        len(files.output) == 1 and not is_stream(first) and (Path(first).is_dir() or not extension(first))
    )
    if (
        not into_folder
        and (f".{files.format}" if files.format else extension(first)) in ONE_DOCUMENT_EXTENSIONS
    ):
        raise InputError("links and JSON hold one document each: give a folder as the output")
    documents = [*documents_in(source), *documents_in(target)]
    refuse_overwriting(documents, files.output)
    pairs = (
        pair_by_content(source, target, files.read, progress) if by_content else pair_by_name(source, target)
    )
    if not pairs:
        raise InputError(
            f"no document in {source} has a counterpart in {target}"
            + ("" if by_content else " by name; try pairing by content")
        )
    summary = Summary(unpaired=sorted(set(documents).difference(*pairs)))

    with ExitStack() as stack:
        combined: WriteAlignment | None = None
        jobs = _readable(pairs, source, files.read, summary.failures)
        for done, (name, alignment) in enumerate(ordered_map(partial(_align_job, options), jobs, ray), 1):
            langs = alignment.source_lang, alignment.target_lang
            if into_folder:
                path = Path(first, f"{name}.{(files.format or 'tsv').lower().rstrip('2')}")
                path.parent.mkdir(parents=True, exist_ok=True)
                with alignment_writer([path], *langs, files.format) as write:
                    summary.add(name, alignment, write)
            else:
                combined = combined or stack.enter_context(
                    alignment_writer(files.output, *langs, files.format)
                )
                summary.add(name, alignment, combined)
            progress("Documents", done, len(pairs))
    return summary


def _readable(
    pairs: Sequence[FilePair], folder: Path, read: Callable[[Path], Text], failures: list[str]
) -> Iterator[tuple[str, Text, Text]]:
    for source, target in pairs:
        try:
            yield source.relative_to(folder).as_posix(), read(source), read(target)
        except InputError as error:
            failures.append(str(error))


def _align_job(options: Mapping[str, Any], job: tuple[str, Text, Text]) -> tuple[str, Alignment]:
    return job[0], align(*job[1:], **options)


def _languages(texts: Sequence[Text], options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: options.get(name) or detect([text] if isinstance(text, str) else text)
        for name, text in zip(("source_lang", "target_lang"), texts, strict=True)
    }
