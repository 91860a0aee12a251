"""Where judged records go: the kept file, the rejected file and the report."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from aligner.errors import InputError
from aligner.filtering.judge import Verdict
from aligner.filtering.pairs import FilterStats, Tally
from aligner.filtering.report import Report
from aligner.formats import Corpus, Record, open_output, write_corpus
from aligner.formats.corpus import names_corpus
from aligner.formats.streams.writing import check_named_format, refuse_overwriting
from aligner.runtime.paths import STANDARD_STREAM, StrPath, as_paths

MALFORMED = Verdict(None, ("malformed",))


@dataclass(frozen=True)
class CorpusOutput:
    paths: StrPath | Sequence[StrPath]  # of the kept pairs: one file, or one for each language
    rejected: StrPath | None = None
    report: StrPath | None = None
    format: str | None = None
    scores: bool = False  # kept pairs get their scores
    all_pairs: bool = False  # `paths` gets the rejected pairs too, each pair with its scores and verdict

    @property
    def files(self) -> list[StrPath]:
        return as_paths(self.paths) + as_paths([path for path in (self.rejected, self.report) if path])

    def check(self, inputs: Iterable[StrPath]) -> None:
        if self.files.count(STANDARD_STREAM) > 1:
            raise InputError("only one output can be standard output; name a file with -o")
        if len(as_paths(self.paths)) == 2 and (self.scores or self.all_pairs):
            raise InputError(
                "two line-aligned files have no place for scores; write one file, such as a .tsv"
            )
        if self.report:
            check_named_format(self.report, ".html", ".htm")
        refuse_overwriting(inputs, self.files)


@dataclass(frozen=True)
class CorpusFiltered:
    source_lang: str | None
    target_lang: str | None
    stats: FilterStats
    signature: str
    resumed: int = 0  # verdicts taken over from an interrupted run


class Sink:
    """Takes a corpus's records with their verdicts, in order, and counts them."""

    def __init__(self, corpus: Corpus) -> None:
        self.tally = Tally()
        self._corpus = corpus

    def add(self, record: Record, verdict: Verdict) -> None:
        self.tally.add(verdict)

    def finish(self, signature: str, warnings: Iterable[str] = (), resumed: int = 0) -> CorpusFiltered:
        stats = self.tally.stats([*warnings, *self._corpus.warnings])
        return CorpusFiltered(self._corpus.source_lang, self._corpus.target_lang, stats, signature, resumed)


class Sorter(Sink):
    """Sends each record to its file. The files appear when `stack` closes without an error."""

    def __init__(
        self,
        stack: ExitStack,
        corpus: Corpus,
        output: CorpusOutput,
        score_fields: Sequence[str],
        report: Report,
        *,
        with_verdicts: bool = False,
    ) -> None:
        """`with_verdicts` renews the verdicts of kept records, for a corpus that holds earlier ones."""
        super().__init__(corpus)
        self._all_pairs, self._report = output.all_pairs, report
        fields = [*score_fields] if output.scores else []
        if output.all_pairs or with_verdicts:
            fields = [*score_fields, "accepted", "reasons"]
        self._annotates = bool(fields)
        # Opened first, so that it gets its name last.
        self._kept = stack.enter_context(
            write_corpus(output.paths, like=corpus, fields=fields, format=output.format)
        )
        self._rejected = self._page = None
        if path := output.rejected:
            fields = [*score_fields, *(["accepted"] if with_verdicts else []), "reasons"]
            format = None if names_corpus(path) else output.format
            self._rejected = stack.enter_context(
                write_corpus(path, like=corpus, fields=fields, format=format)
            )
        if output.report:
            self._page = stack.enter_context(open_output(output.report))

    def add(self, record: Record, verdict: Verdict) -> None:
        super().add(record, verdict)
        if verdict.accepted or self._all_pairs:
            self._kept.write(record, verdict.fields() if self._annotates or record.pair.is_rejected else None)
        if self._rejected and not verdict.accepted:
            self._rejected.write(record, verdict.fields())
        if self._page:
            self._report.add(self.tally.total, record.pair, verdict)

    def finish(self, signature: str, warnings: Iterable[str] = (), resumed: int = 0) -> CorpusFiltered:
        result = super().finish(signature, warnings, resumed)
        if self._page:
            self._page.write(self._report.page(result.stats, signature).encode(errors="replace"))
        return result
