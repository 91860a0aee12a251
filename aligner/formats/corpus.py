"""Opening a corpus to read or write, in the format that its name says."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from datetime import UTC, datetime

from aligner.errors import InputError
from aligner.formats.corpora import jsonl, two_files
from aligner.formats.corpora.tables import delimited
from aligner.formats.record import (
    OPTIONAL_PAIR_FIELDS,
    Corpus,
    ReadOptions,
    WriteOptions,
    Writer,
    optional_fields,
    peek,
)
from aligner.formats.streams.writing import check_named_format, open_output
from aligner.runtime.paths import STANDARD_STREAM, StrPath, as_paths, extension, is_stream
from aligner.text.languages.codes import UNDETERMINED, canonical

TWO_FILES = "two_files"
CORPUS_FORMATS = ("tsv", "csv", "jsonl", "xlsx", "tmx", "xliff", "xliff2", "po", "tbx")

_Reader = Callable[[Sequence[StrPath], str, ReadOptions], AbstractContextManager[Corpus]]

_EXTENSIONS = {
    ".tsv": "tsv",
    ".tab": "tsv",
    ".txt": "tsv",
    ".csv": "csv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".xlsx": "xlsx",
    ".tmx": "tmx",
    ".xlf": "xliff",
    ".xliff": "xliff",
    ".sdlxliff": "xliff",
    ".mqxliff": "xliff",
    ".po": "po",
    ".tbx": "tbx",
}
_READ_ONLY_EXTENSIONS = {"": "tsv", ".json": "jsonl", ".xlsm": "xlsx", ".pot": "po"}


@contextmanager
def read_corpus(
    paths: StrPath | Sequence[StrPath],
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
    columns: Sequence[str | int] | None = None,
) -> Iterator[Corpus]:
    """Stream the records of one file, or of two line-aligned ones. `-` is standard input.

    The languages choose among those in the file. `columns` are the source's and the target's, by name or
    counted from 1.
    """
    files = _as_list(paths)
    _check_languages(source_lang, target_lang)
    names = [str(column).lower() for column in columns or ()]
    if columns and (len(names) != 2 or names[0] == names[1] or "0" in names):
        raise InputError("columns must be two different names, or two numbers counted from 1")
    format = _choose_format(files, format, _EXTENSIONS | _READ_ONLY_EXTENSIONS, "tsv")
    read, _ = _reader_and_writer(format)
    with read(files, format, ReadOptions(source_lang, target_lang, encoding, columns)) as corpus:
        corpus.source_lang, corpus.target_lang = (
            declared_language(corpus.source_lang),
            declared_language(corpus.target_lang),
        )
        head, corpus.records = peek(corpus.records, 200)
        present = {name for record in head for name in optional_fields(record.pair)}
        corpus.pair_fields = tuple(name for name in OPTIONAL_PAIR_FIELDS if name in present)
        yield corpus


@contextmanager
def write_corpus(
    paths: StrPath | Sequence[StrPath],
    *,
    like: Corpus | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    fields: Sequence[str] = (),
    format: str | None = None,
    created: datetime | None = None,
) -> Iterator[Writer]:
    """Write one file, or two line-aligned ones. They appear when the block ends without an error.

    `like` is the corpus that the records come from; in its format, all that it holds is kept. `fields` name
    the annotations to write. `created` dates a new TMX, and is the present where there is no `like`.
    """
    files = _as_list(paths)
    _check_languages(source_lang, target_lang)
    for_streams = like.format if like and like.format not in (TWO_FILES, "xlsx") else "tsv"
    format = _choose_format(files, format, _EXTENSIONS, for_streams)
    named = "xliff" if format == "xliff2" else format
    for file in files:
        check_named_format(file, *(suffix for suffix, meant in _EXTENSIONS.items() if meant == named))
    if like and (format, like.format) == ("xliff", "xliff2"):
        format = like.format
    options = WriteOptions(
        format,
        like,
        source_lang or (like.source_lang if like else None),
        target_lang or (like.target_lang if like else None),
        tuple(fields),
        created or (None if like else datetime.now(UTC)),
    )
    with ExitStack() as stack:
        streams = [stack.enter_context(open_output(file)) for file in files]
        _, open_writer = _reader_and_writer(format)
        writer = open_writer(streams, options)
        stack.callback(writer.release)
        yield writer
        writer.finish()
        if len(streams) == 2:
            streams[0].flush()  # a full disk must show before the other file gets its name


def names_corpus(path: StrPath) -> bool:
    """Whether the extension promises pairs. A `.txt` may hold pairs, or one language."""
    return extension(path) != ".txt" and extension(path) in _EXTENSIONS


def _as_list(paths: StrPath | Sequence[StrPath]) -> list[StrPath]:
    files = as_paths(paths)
    if len(files) not in (1, 2):
        raise InputError(f"a corpus is one file, or two line-aligned ones, not {len(files)}")
    if files == [STANDARD_STREAM] * 2:
        raise InputError("only one of the two files can be -")
    return files


def _check_languages(*codes: str | None) -> None:
    for code in filter(None, codes):
        canonical(code)


def declared_language(code: str | None) -> str | None:
    """A file's code counts only if it names a language; else the language is left to be detected."""
    with suppress(InputError):
        if code and canonical(code) != UNDETERMINED:
            return code
    return None


def _choose_format(files: list[StrPath], format: str | None, known: dict[str, str], for_streams: str) -> str:
    if len(files) == 2:
        for file in files:
            if names_corpus(file):
                raise InputError(
                    f"two files are taken as one language each, in plain text, and {file} is not"
                )
        return TWO_FILES
    if format:
        name = format.lower().lstrip(".")
        name = _EXTENSIONS.get(f".{name}", name)
        if name not in CORPUS_FORMATS:
            raise InputError(f"unknown format {format!r}; use one of {', '.join(CORPUS_FORMATS)}")
        return name
    suffix = extension(files[0])
    if suffix not in _EXTENSIONS and is_stream(files[0]):
        return for_streams
    if suffix not in known:
        raise InputError(
            f"cannot tell the format of {files[0]}; use .tsv, .csv, .jsonl, .xlsx, .tmx, .xlf, .po or .tbx, "
            "name the format, or give a file for each language"
        )
    return known[suffix]


def _reader_and_writer(format: str) -> tuple[_Reader, type[Writer]]:
    """Imported on first use, as lxml and openpyxl are slow to load."""
    if format == "xlsx":
        from aligner.formats.corpora.tables import xlsx

        return xlsx.read, xlsx.XlsxWriter
    if format in ("tmx", "xliff", "xliff2"):
        from aligner.formats.corpora import tmx, xliff

        return (tmx.read, tmx.TmxWriter) if format == "tmx" else (xliff.read, xliff.XliffWriter)
    if format == "po":
        from aligner.formats.corpora import po

        return po.read, po.PoWriter
    if format == "tbx":
        from aligner.formats.corpora import tbx

        return tbx.read, tbx.TbxWriter
    if format == TWO_FILES:
        return two_files.read, two_files.TwoFileWriter
    return (
        (jsonl.read, jsonl.JsonlWriter) if format == "jsonl" else (delimited.read, delimited.DelimitedWriter)
    )
