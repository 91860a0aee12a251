"""Aligning two folders into one file, or into a file for each document."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, nullcontext
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from aligner.alignment.align import align
from aligner.alignment.document import Text
from aligner.alignment.files import FileOptions, Summary, read_sides
from aligner.alignment.folders.languages import FolderLanguages
from aligner.alignment.folders.pairing import (
    FilePair,
    documents_in,
    files_in,
    names_document,
    pair_by_content,
    pair_by_name,
)
from aligner.alignment.methods import learned_method
from aligner.alignment.options import AlignOptions
from aligner.alignment.results import ONE_DOCUMENT_EXTENSIONS, Alignment, alignment_writer
from aligner.errors import InputError
from aligner.filtering.judge import Judge
from aligner.formats import DOCUMENT_EXTENSIONS
from aligner.formats.documents.reading import SUBTITLES
from aligner.formats.record import peek
from aligner.formats.streams.writing import refuse_overwriting
from aligner.runtime.checkpoints import Checkpoints
from aligner.runtime.paths import StrPath, extension, is_stream
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.codes import UNDETERMINED
from aligner.text.languages.resolving import LanguageCodes

NO_DOCUMENT = f"not a document that can be read ({', '.join(DOCUMENT_EXTENSIONS)})"


def align_folders(
    source: Path,
    target: Path | None,
    files: FileOptions,
    options: AlignOptions,
    *,
    fitted: Path | None = None,
    by_content: bool = False,
    ray: str | None = None,
    other_inputs: Sequence[Path] = (),
    progress: Progress = silent,
) -> Summary:
    """Into one file, or into a folder with a file for each document.

    One that cannot be read stops no other. After a kill, the same call goes on where it stopped.
    With no `target`, each document holds both languages.
    `other_inputs` are files that must not be overwritten either.
    """
    folders = [source] if target is None else [source, target]
    if target and source.resolve() == target.resolve():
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
    documents = [path for folder in folders for path in documents_in(folder)]
    others = sorted({path for folder in folders for path in files_in(folder)}.difference(documents))
    if target is None:
        pairs, lack = [(path, path) for path in documents], f"{source} holds no document"
    else:
        pairs = (
            pair_by_content(source, target, files.read, progress)
            if by_content
            else pair_by_name(source, target)
        )
        lack = f"no document in {source} has a counterpart in {target}"
        lack += "" if by_content else " by name; try pairing by content"
    if not pairs:
        raise InputError(lack + (f"; {others[0]} is {NO_DOCUMENT}" if others else ""))
    outputs = (
        [_own_path(first, path.relative_to(source), files.format) for path, _ in pairs]
        if into_folder
        else files.output
    )
    refuse_overwriting([*documents, *other_inputs], outputs)
    _refuse_new_documents(outputs, folders)
    summary = Summary(unpaired=sorted(set(documents).difference(*pairs)), not_documents=others)

    method = learned_method(options.method, fitted, fast=options.fast)
    signature = Judge(options, UNDETERMINED, UNDETERMINED).signature(method=method.name if method else None)
    checkpoints = Checkpoints(Alignment, first, (signature, options), pairs)

    head, readable = peek(_read_pairs(pairs, source, files.read, options, summary.failures), 1)
    aligned = checkpoints.map(partial(_align, options, fitted), readable, ray=ray)
    timed = not files.lines and any(extension(path) in SUBTITLES.extensions for path in documents)
    writer = partial(
        alignment_writer, format=files.format, language_fields=True, fast=options.fast, timed=timed
    )
    with ExitStack() as stack:
        if not into_folder:
            langs = head[0].langs if head else (None, None)
            write = stack.enter_context(writer(files.output, langs))
        for done, (each, alignment, _) in enumerate(aligned, 1):
            own = _own_path(first, each.name, files.format)
            if into_folder:
                own.parent.mkdir(parents=True, exist_ok=True)
            with writer([own], each.langs) if into_folder else nullcontext(write) as into:
                summary.add(each.name, alignment, into)
            progress("Documents", done, len(pairs))
    checkpoints.remove()
    return summary


def _refuse_new_documents(outputs: Iterable[StrPath], folders: Sequence[Path]) -> None:
    for path, folder in product(outputs, folders):
        file = Path(path).resolve()
        if not is_stream(path) and names_document(file) and file.is_relative_to(folder.resolve()):
            raise InputError(f"a later run would take {path} for a document of {folder}; write it elsewhere")


class _ReadPair(NamedTuple):
    name: str
    texts: tuple[Text, Text]
    langs: tuple[str, str]


def _own_path(folder: str, name: StrPath, format: str | None) -> Path:
    return Path(folder, f"{name}.{(format or 'tsv').lower().removesuffix('2')}")


def _read_pairs(
    pairs: Sequence[FilePair],
    folder: Path,
    read: Callable[[StrPath], Text],
    given: LanguageCodes,
    failures: list[str],
) -> Iterator[_ReadPair]:
    sources, targets = (FolderLanguages(paths, read) for paths in zip(*pairs, strict=True))
    for source, target in pairs:
        try:
            *texts, known = read_sides([source] if source == target else [source, target], read, given)
        except InputError as error:
            failures.append(str(error))
        else:
            langs = known[0] or sources.of(texts[0]), known[1] or targets.of(texts[1])
            yield _ReadPair(source.relative_to(folder).as_posix(), (texts[0], texts[1]), langs)


def _align(options: AlignOptions, fitted: Path | None, pair: _ReadPair) -> Alignment:
    return align(*pair.texts, options, source_lang=pair.langs[0], target_lang=pair.langs[1], fitted=fitted)
