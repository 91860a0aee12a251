"""A filter job's verdicts, in an SQLite file beside its upload, from which any threshold's follow."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import astuple
from pathlib import Path
from typing import Any

from aligner.filtering.judge import LOW_SCORE, Verdict
from aligner.filtering.outputs import CorpusFiltered, Sink
from aligner.filtering.report import shortened
from aligner.formats import Corpus, Record
from aligner.scoring.fused import Scores

FILE_NAME = "verdicts.sqlite"
COLUMNS = "objections, score, bleu, cosine, manhattan"

# `objections` are the rules' reasons. The texts are shortened: they serve as samples only.
_TABLE = f"CREATE TABLE verdicts (number INTEGER PRIMARY KEY, {COLUMNS}, source, target)"


class VerdictWriter(Sink):
    def __init__(self, folder: Path, stack: ExitStack, corpus: Corpus) -> None:
        super().__init__(corpus)
        (folder / FILE_NAME).unlink(missing_ok=True)
        self._database = stack.enter_context(closing(sqlite3.connect(folder / FILE_NAME)))
        self._database.execute("PRAGMA journal_mode = OFF")  # after a kill, the file is written anew
        self._database.execute(_TABLE)

    def add(self, record: Record, verdict: Verdict) -> None:
        objections = ",".join(reason for reason in verdict.reasons if reason != LOW_SCORE)
        scores = astuple(verdict.scores) if verdict.scores else (None,) * 4
        pair = record.pair
        texts = (shortened(text).encode(errors="replace").decode() for text in (pair.source, pair.target))
        row = self.tally.total, objections, *scores, *texts
        self._database.execute("INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        super().add(record, verdict)

    def finish(self, signature: str, warnings: Iterable[str] = (), resumed: int = 0) -> CorpusFiltered:
        self._database.execute("CREATE INDEX by_score ON verdicts (objections, score)")
        self._database.commit()
        return super().finish(signature, warnings, resumed)


def opened(folder: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{(folder / FILE_NAME).as_uri()}?immutable=1", uri=True))


def verdicts(database: sqlite3.Connection, threshold: float) -> Iterator[Verdict]:
    """In the corpus's order."""
    for row in database.execute(f"SELECT {COLUMNS} FROM verdicts ORDER BY number"):
        yield verdict_at(threshold, *row)


def verdict_at(threshold: float, objections: str, *numbers: Any) -> Verdict:
    scores = None if numbers[0] is None else Scores(*numbers)
    return Verdict(scores, reasons_of(objections, is_low=bool(scores and scores.score < threshold)))


def reasons_of(objections: str, *, is_low: bool) -> tuple[str, ...]:
    return (LOW_SCORE,) * is_low + tuple(filter(None, objections.split(",")))
