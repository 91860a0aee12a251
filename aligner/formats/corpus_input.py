"""What a command is given to read: one corpus, or several files of the same shape that count as one."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace

from aligner.errors import InputError
from aligner.formats.corpora.tables.headers import field_name, language_key
from aligner.formats.corpora.tables.table import Table
from aligner.formats.corpus import names_corpus, read_corpus
from aligner.formats.record import Corpus, Record, peek
from aligner.pair import Pair
from aligner.runtime.paths import StrPath, as_paths, is_stream
from aligner.text.languages.codes import UNDETERMINED
from aligner.text.repair import repair_segment


@dataclass(frozen=True)
class CorpusInput:
    """Two `paths` are a language each, unless their names or `format` say that they hold pairs."""

    paths: StrPath | Sequence[StrPath]
    source_lang: str | None = None
    target_lang: str | None = None
    encoding: str | None = None
    format: str | None = None
    columns: Sequence[str | int] | None = None
    repair: bool = field(default=False, kw_only=True)  # the texts are read, and written, as repaired

    @staticmethod
    def of(given: "CorpusLike") -> "CorpusInput":
        return given if isinstance(given, CorpusInput) else CorpusInput(given)

    @property
    def files(self) -> list[StrPath]:
        return as_paths(self.paths)

    @property
    def can_be_reread(self) -> bool:
        return not any(map(is_stream, self.files))

    @contextmanager
    def open(self) -> Iterator[Corpus]:
        """Its languages are those given here, else those that the file declares."""
        files = self.files
        is_one = len(files) < 2 or (len(files) == 2 and not (self.format or all(map(names_corpus, files))))
        parts = [files] if is_one else [[file] for file in files]
        with ExitStack() as stack:
            while True:  # an empty file says nothing of the others' shape
                name = parts[0][0] if parts[0] else ""
                first = stack.enter_context(self._read(parts.pop(0)))
                head, first.records = peek(first.records, 1)
                if head or not parts:
                    break
                stack.close()
            if parts and first.format in ("tmx", "xliff", "xliff2"):
                raise InputError(f"{name} cannot be joined with other files; take them one at a time")
            whole = replace(
                first,
                source_lang=self.source_lang or first.source_lang,
                target_lang=self.target_lang or first.target_lang,
            )
            whole.records = self._joined(whole, first, name, parts)
            if self.repair:
                whole.records = map(_repaired_record, whole.records)
            yield whole

    def _read(self, files: Sequence[StrPath]) -> AbstractContextManager[Corpus]:
        return read_corpus(
            files,
            source_lang=self.source_lang,
            target_lang=self.target_lang,
            encoding=self.encoding,
            format=self.format,
            columns=self.columns,
        )

    def _joined(
        self, whole: Corpus, first: Corpus, name: StrPath, later: list[list[StrPath]]
    ) -> Iterator[Record]:
        yield from first
        for files in later:
            with self._read(files) as corpus:
                whole.guessed_encoding = whole.guessed_encoding or corpus.guessed_encoding
                head, records = peek(corpus.records, 1)
                if head and _shape(corpus) != _shape(first):
                    raise InputError(
                        f"{files[0]} differs from {name} in format, languages, columns or quoting; "
                        "take them separately"
                    )
                yield from records


CorpusLike = CorpusInput | StrPath | Sequence[StrPath]


def repaired(pair: Pair) -> Pair:
    return replace(pair, source=repair_segment(pair.source), target=repair_segment(pair.target))


def _repaired_record(record: Record) -> Record:
    if not record.malformed and (pair := repaired(record.pair)) != record.pair:
        record.as_read, record.pair = record.pair, pair
    return record


def _shape(corpus: Corpus) -> object:
    """Equal where one file's rows can stand in the other."""
    table = corpus.layout
    if corpus.format in ("po", "tbx"):
        return corpus.format, language_key(corpus.target_lang or UNDETERMINED)
    if not isinstance(table, Table):
        return corpus.format, table
    header = [field_name(name) for name in table.names] if table.top else None
    return corpus.format, table.sides.source, table.sides.target, table.dialect, header
