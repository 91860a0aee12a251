"""Aligning two files, or two folders file by file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from aligner.alignment.align import align
from aligner.alignment.document import Text
from aligner.alignment.export import (
    LANGUAGE_FIELDS,
    ONE_DOCUMENT_EXTENSIONS,
    WriteAlignment,
    alignment_writer,
)
from aligner.alignment.folder_languages import FolderLanguages
from aligner.alignment.methods import learned_method
from aligner.alignment.pairing import (
    FilePair,
    documents_in,
    files_in,
    names_document,
    pair_by_content,
    pair_by_name,
)
from aligner.alignment.results import Alignment, AlignmentStats
from aligner.checkpoints import Checkpoints
from aligner.cluster import ordered_map
from aligner.errors import InputError
from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import Judge
from aligner.formats import DOCUMENT_EXTENSIONS, read_document, read_lines
from aligner.formats.output import is_stream, refuse_overwriting
from aligner.formats.record import peek
from aligner.formats.streams import STANDARD_STREAM, StrPath, display_name, extension
from aligner.progress import Progress, silent
from aligner.text.detection import detect
from aligner.text.languages import UNDETERMINED

NO_DOCUMENT = f"not a document that can be read ({', '.join(DOCUMENT_EXTENSIONS)})"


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
    source: str, target: str, files: FileOptions, progress: Progress = silent, **options: Any
) -> Summary:
    """Takes the options of `align`."""
    if source == target == STANDARD_STREAM:
        raise InputError("only one of the two documents can be -")
    texts = files.read(source), files.read(target)
    langs = {
        name: options.get(name) or detect([text] if isinstance(text, str) else text)
        for name, text in zip(LANGUAGE_FIELDS, texts, strict=True)
    }
    summary = Summary()
    with alignment_writer(files.output, langs, files.format) as write:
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
    other_inputs: Sequence[Path] = (),
    progress: Progress = silent,
    **options: Any,
) -> Summary:
    """Into one file, or into a folder with a file for each document.

    One that cannot be read stops no other. After a kill, the same call goes on where it stopped.
    `other_inputs` are files that must not be overwritten either.
    """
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
    others = sorted({*files_in(source), *files_in(target)}.difference(documents))
    pairs = (
        pair_by_content(source, target, files.read, progress) if by_content else pair_by_name(source, target)
    )
    if not pairs:
        raise InputError(
            f"no document in {source} has a counterpart in {target}"
            + ("" if by_content else " by name; try pairing by content")
            + (f"; {others[0]} is {NO_DOCUMENT}" if others else "")
        )
    outputs = (
        [_own_path(first, path.relative_to(source), files.format) for path, _ in pairs]
        if into_folder
        else files.output
    )
    refuse_overwriting([*documents, *other_inputs], outputs)
    _refuse_new_documents(outputs, (source, target))
    summary = Summary(unpaired=sorted(set(documents).difference(*pairs)), not_documents=others)

    method = learned_method(options.get("method"), options.get("fitted"))
    criteria = Criteria.of(**{name: options.get(name) for name in Criteria.model_fields})
    settings = (
        Judge(criteria, UNDETERMINED, UNDETERMINED).signature(method=method.name if method else None),
        options,
    )
    checkpoints = Checkpoints(Alignment, first, settings, pairs)

    head, jobs = peek(_jobs(pairs, source, files.read, options, checkpoints, summary.failures), 1)
    with ExitStack() as stack:
        if not into_folder:
            langs = head[0].langs if head else {}
            write = stack.enter_context(
                alignment_writer(files.output, langs, files.format, language_fields=True)
            )
        for done, (job, alignment) in enumerate(ordered_map(partial(_align_job, options), jobs, ray), 1):
            checkpoints.save(job.key, alignment)
            with _own_file(first, job, files.format) if into_folder else nullcontext(write) as into:
                summary.add(job.name, alignment, into)
            progress("Documents", done, len(pairs))
    checkpoints.remove()
    return summary


def _refuse_new_documents(outputs: Iterable[StrPath], folders: Sequence[Path]) -> None:
    for path, folder in product(outputs, folders):
        file = Path(path).resolve()
        if not is_stream(path) and names_document(file) and file.is_relative_to(folder.resolve()):
            raise InputError(f"a later run would take {path} for a document of {folder}; write it elsewhere")


class _Job(NamedTuple):
    name: str
    key: str
    langs: dict[str, str]
    work: tuple[Text, Text] | Alignment  # the two texts, or what an earlier run made of them


def _own_path(folder: str, name: StrPath, format: str | None) -> Path:
    return Path(folder, f"{name}.{(format or 'tsv').lower().removesuffix('2')}")


def _own_file(folder: str, job: _Job, format: str | None) -> AbstractContextManager[WriteAlignment]:
    path = _own_path(folder, job.name, format)
    path.parent.mkdir(parents=True, exist_ok=True)
    return alignment_writer([path], job.langs, format, language_fields=True)


def _jobs(
    pairs: Sequence[FilePair],
    folder: Path,
    read: Callable[[Path], Text],
    options: Mapping[str, Any],
    checkpoints: Checkpoints[Alignment],
    failures: list[str],
) -> Iterator[_Job]:
    sides = [FolderLanguages(paths, read) for paths in zip(*pairs, strict=True)]
    for source, target in pairs:
        try:
            texts = read(source), read(target)
        except InputError as error:
            failures.append(str(error))
        else:
            langs = {
                name: options.get(name) or side.of(text)
                for name, side, text in zip(LANGUAGE_FIELDS, sides, texts, strict=True)
            }
            key = checkpoints.key((texts, langs))
            yield _Job(source.relative_to(folder).as_posix(), key, langs, checkpoints.load(key) or texts)


def _align_job(options: dict[str, Any], job: _Job) -> tuple[_Job, Alignment]:
    return job, job.work if isinstance(job.work, Alignment) else align(*job.work, **options | job.langs)
