"""A filter job's verdicts, in an SQLite file beside its upload. They can be read at any threshold."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from aligner.filtering.criteria import Criteria
from aligner.filtering.cut import verdict_at
from aligner.filtering.evidence import evidence_as_text, evidence_from_text
from aligner.filtering.judge import SCORE_FIELDS, Verdict
from aligner.filtering.outputs import CorpusFiltered, Sink
from aligner.filtering.report import EDGE, NEAR_THRESHOLD, ReportBuilder, rule_reasons, sample_texts
from aligner.formats import Corpus, Record
from aligner.pair import Pair
from aligner.scoring.fused import Scores

FILE_NAME = "verdicts.sqlite"
# The rows follow the upload's records, so raise this too when a reader comes to find other records.
FORMAT = 2

# `threshold` is the one that the pair was judged by, and `objections` are the rules' reasons.
# The texts are shortened: they serve as samples only.
_TABLE = """CREATE TABLE verdicts (
    number INTEGER PRIMARY KEY, source, target,
    threshold, objections, score, bleu, cosine, manhattan, estimated, quality, evidence
)"""
_VERDICT = (
    "ifnull(:threshold, threshold), objections, score, bleu, cosine, manhattan, estimated, quality, evidence"
)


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
        objections = ",".join(rule_reasons(verdict.reasons))
        scores = [getattr(verdict.scores, name, None) for name in SCORE_FIELDS]
        threshold = self._criteria.threshold_for(has_translation=record.pair.has_translation)
        marks = verdict.estimated, verdict.quality, evidence_as_text(verdict.evidence)
        row = self.count, *sample_texts(record.pair), threshold, objections, *scores, *marks
        self._database.execute("INSERT INTO verdicts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        super().add(record, verdict)

    def finish(self, signature: str, warnings: Iterable[str] = (), resumed: int = 0) -> CorpusFiltered:
        self._database.execute("CREATE INDEX by_score ON verdicts (objections, score, estimated)")
        self._database.commit()
        return super().finish(signature, warnings, resumed)


def opened(folder: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{(folder / FILE_NAME).as_uri()}?immutable=1", uri=True))


def verdicts(database: sqlite3.Connection, threshold: float | None) -> Iterator[Verdict]:
    """In the corpus's order. Without a `threshold`, each pair keeps its own."""
    for row in database.execute(f"SELECT {_VERDICT} FROM verdicts ORDER BY number", {"threshold": threshold}):
        yield verdict_of(*row)


def fill_report(report: ReportBuilder, database: sqlite3.Connection, threshold: float | None) -> None:
    """To be quick on a million pairs, it counts like verdicts at once and offers only likely samples."""
    cut = "threshold" if threshold is None else ":threshold"
    values = {"threshold": threshold, "width": report.bar_width}
    alike = f"objections, estimated, score < {cut}, CAST(score / :width + {EDGE} AS INTEGER)"
    combinations = set()
    # A report shows no parts of a score. Without them, the index alone answers this query.
    groups = f"SELECT count(*), {cut}, objections, score, 0, 0, 0, estimated FROM verdicts GROUP BY {alike}"
    for count, *row in database.execute(groups, values):
        report.count(verdict_of(*row), count)
        combinations.add(row[1])
    for objections in combinations:
        near = [f"AND score >= {cut} ORDER BY score", f"AND score < {cut} ORDER BY score DESC"]
        for choice in ["ORDER BY score DESC"] if objections else near:
            for number, source, target, *row in database.execute(
                f"SELECT number, source, target, {_VERDICT} FROM verdicts "
                f"WHERE objections = :objections {choice} LIMIT {NEAR_THRESHOLD}",
                values | {"objections": objections},
            ):
                report.offer(number, Pair(source, target), verdict_of(*row))


def verdict_of(
    threshold: float,
    objections: str,
    score: float | None,
    bleu: float,
    cosine: float,
    manhattan: float,
    estimated: int,
    quality: float | None = None,
    evidence: str = "",
) -> Verdict:
    stored = Verdict(
        None if score is None else Scores(score, bleu, cosine, manhattan),
        tuple(objections.split(",")),
        estimated=bool(estimated),
        quality=quality,
        evidence=evidence_from_text(evidence),
    )
    return verdict_at(threshold, stored)
