"""A filter job's verdicts, in an SQLite file beside its upload, from which any threshold's follow."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import astuple
from pathlib import Path
from typing import Any

from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import LOW_SCORE, Verdict
from aligner.filtering.outputs import CorpusFiltered, Sink
from aligner.filtering.report import shortened
from aligner.formats import Corpus, Record
from aligner.pair import Pair
from aligner.scoring.fused import Scores

FILE_NAME = "verdicts.sqlite"
# Raise it too when a reader finds other records in a file than it did, as the rows follow those.
FORMAT = 2
COLUMNS = "threshold, objections, score, bleu, cosine, manhattan"

# `threshold` is the one that the pair was judged by, and `objections` are the rules' reasons.
# The texts are shortened: they serve as samples only.
_TABLE = f"CREATE TABLE verdicts (number INTEGER PRIMARY KEY, {COLUMNS}, source, target)"


class VerdictWriter(Sink):
    def __init__(self, path: Path, criteria: Criteria, stack: ExitStack, corpus: Corpus) -> None:
        super().__init__(corpus)
        self._criteria = criteria
        path.unlink(missing_ok=True)
        self._database = stack.enter_context(closing(sqlite3.connect(path)))
        self._database.execute("PRAGMA journal_mode = OFF")  # after a kill, the file is written anew
        self._database.execute(_TABLE)
        self._database.execute(f"PRAGMA user_version = {FORMAT}")

    def add(self, record: Record, verdict: Verdict) -> None:
        objections = ",".join(reason for reason in verdict.reasons if reason != LOW_SCORE)
        scores = astuple(verdict.scores) if verdict.scores else (None,) * 4
        threshold = self._criteria.threshold_for(has_translation=record.pair.has_translation)
        row = self.tally.total, threshold, objections, *scores, *sample_texts(record.pair)
        self._database.execute("INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        super().add(record, verdict)

    def finish(self, signature: str, warnings: Iterable[str] = (), resumed: int = 0) -> CorpusFiltered:
        self._database.execute("CREATE INDEX by_score ON verdicts (objections, score)")
        self._database.commit()
        return super().finish(signature, warnings, resumed)


def sample_texts(pair: Pair) -> tuple[str, ...]:
    return tuple(shortened(text).encode(errors="replace").decode() for text in (pair.source, pair.target))


def opened(folder: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{(folder / FILE_NAME).as_uri()}?immutable=1", uri=True))


def verdicts(database: sqlite3.Connection, threshold: float | None) -> Iterator[Verdict]:
    """In the corpus's order. Without a `threshold`, each pair keeps its own."""
    for row in database.execute(f"SELECT {COLUMNS} FROM verdicts ORDER BY number"):
        yield verdict_at(threshold, *row)


def verdict_at(wanted: float | None, own: float, objections: str, *numbers: Any) -> Verdict:
    threshold = own if wanted is None else wanted
    scores = None if numbers[0] is None else Scores(*numbers)
    return Verdict(scores, reasons_of(objections, is_low=bool(scores and scores.score < threshold)))


def reasons_of(objections: str, *, is_low: bool) -> tuple[str, ...]:
    return (LOW_SCORE,) * is_low + tuple(filter(None, objections.split(",")))
