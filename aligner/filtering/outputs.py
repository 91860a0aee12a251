"""Where judged records go: the kept file, the rejected file and the report."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, Literal

from aligner.errors import InputError
from aligner.filtering.evidence import evidence_as_text
from aligner.filtering.judge import ESTIMATED, EVIDENCE, QUALITY, Verdict
from aligner.filtering.pairs import FilterStats
from aligner.filtering.report import ReportBuilder
from aligner.formats import Corpus, Record, open_output, write_corpus
from aligner.formats.corpus import names_corpus
from aligner.formats.record import peek
from aligner.formats.streams.writing import check_named_format, refuse_overwriting
from aligner.runtime.paths import STANDARD_STREAM, StrPath, as_paths

Part = Literal["kept", "rejected", "all"]

_RECORDS_SEARCHED = 100
_LAST_FIELDS = (QUALITY, EVIDENCE)  # Scripts find the other columns by their number.

MALFORMED = Verdict(None, ("malformed",))
REFUSED = Verdict(None, ("refused",))


@dataclass(frozen=True)
class CorpusOutput:
    paths: StrPath | Sequence[StrPath]  # of the kept pairs: one file, or one for each language
    rejected: StrPath | None = None
    report: StrPath | None = None
    format: str | None = None
    scores: bool = False  # kept pairs get their scores
    all_pairs: bool = False  # `paths` gets the rejected pairs too, each pair with its scores and verdict

    @staticmethod
    def of(given: "OutputLike") -> "CorpusOutput":
        return given if isinstance(given, CorpusOutput) else CorpusOutput(given)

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


OutputLike = CorpusOutput | StrPath | Sequence[StrPath]


@dataclass(frozen=True)
class CorpusFiltered:
    source_lang: str | None
    target_lang: str | None
    stats: FilterStats
    signature: str
    resumed: int = 0  # verdicts taken over from an interrupted run
    estimated: int = 0  # pairs whose scores `fast` estimated

    @property
    def warnings(self) -> list[str]:
        return self.stats.warnings


def _inherited_fields(corpus: Corpus) -> tuple[str, ...]:
    """What a scored file says about its scores is renewed along with them."""
    head, corpus.records = peek(corpus.records, _RECORDS_SEARCHED)
    return tuple(name for name in (ESTIMATED, *_LAST_FIELDS) if any(name in record.fields for record in head))


class Sink:
    """Takes a corpus's records with their verdicts, in order, and counts them."""

    def __init__(self, corpus: Corpus) -> None:
        self.count = self.estimated = 0
        self._reasons: Counter[tuple[str, ...]] = Counter()
        self._corpus = corpus

    def add(self, record: Record, verdict: Verdict) -> None:
        self.count += 1
        self.estimated += verdict.estimated
        self._reasons[verdict.reasons] += 1

    def finish(self, signature: str, warnings: Iterable[str] = (), resumed: int = 0) -> CorpusFiltered:
        stats = FilterStats.of(self._reasons, [*warnings, *self._corpus.warnings])
        languages = self._corpus.source_lang, self._corpus.target_lang
        return CorpusFiltered(*languages, stats, signature, resumed, self.estimated)


class PartWriter:
    """Writes the kept records of a corpus, the rejected ones or all. `fields` are taken from each verdict."""

    def __init__(
        self,
        stack: ExitStack,
        corpus: Corpus,
        part: Part,
        paths: StrPath | Sequence[StrPath],
        format: str | None,
        fields: Sequence[str],
    ) -> None:
        of_verdict = {"kept": (), "rejected": ("reasons",), "all": ("accepted", "reasons")}[part]
        self._part = part
        self._fields = sorted(dict.fromkeys([*fields, *of_verdict]), key=_LAST_FIELDS.__contains__)
        writer = write_corpus(paths, like=corpus, fields=self._fields, format=format)
        self._writer = stack.enter_context(writer)

    def add(self, record: Record, verdict: Verdict) -> None:
        if self._part in ("all", "kept" if verdict.accepted else "rejected"):
            is_annotated = self._fields or record.pair.is_rejected
            self._writer.write(record, _annotations(verdict) if is_annotated else None)


def _annotations(verdict: Verdict) -> dict[str, Any]:
    return {ESTIMATED: False} | verdict.fields() | {EVIDENCE: evidence_as_text(verdict.evidence)}


class Sorter(Sink):
    """Sends each record to its file. The files appear when `stack` closes without an error."""

    def __init__(
        self,
        stack: ExitStack,
        corpus: Corpus,
        output: CorpusOutput,
        fields: Sequence[str],
        report: ReportBuilder,
    ) -> None:
        """The kept records get the `fields` only if `output` asks for scores."""
        super().__init__(corpus)
        fields = [*fields, *_inherited_fields(corpus)] if fields else ()
        part: Part = "all" if output.all_pairs else "kept"
        wanted = fields if output.scores or output.all_pairs else ()
        # The kept file is opened first, so that it gets its name last.
        self._parts = [PartWriter(stack, corpus, part, output.paths, output.format, wanted)]
        if path := output.rejected:
            format = None if names_corpus(path) else output.format
            self._parts.append(PartWriter(stack, corpus, "rejected", path, format, fields))
        self._report = report
        self._page = stack.enter_context(open_output(output.report)) if output.report else None

    def add(self, record: Record, verdict: Verdict) -> None:
        for part in self._parts:
            part.add(record, verdict)
        if self._page:
            self._report.count(verdict)
            self._report.offer(self.count, record.pair, verdict)
        super().add(record, verdict)

    def finish(self, signature: str, warnings: Iterable[str] = (), resumed: int = 0) -> CorpusFiltered:
        result = super().finish(signature, warnings, resumed)
        if self._page:
            self._page.write(self._report.page(result.stats, signature).encode(errors="replace"))
        return result
