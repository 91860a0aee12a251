"""Bringing an earlier release's filter job up to date, when its result is first asked for.

Its verdicts follow the records that the readers of that release found. Today's may find others in the same
upload: a Trados file's segments, say, in place of its paragraphs. Only those records are judged anew.
"""

from contextlib import ExitStack
from dataclasses import asdict, replace
from sqlite3 import Connection

from aligner.errors import ConflictError
from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import Judge, Verdict
from aligner.filtering.outputs import MALFORMED
from aligner.filtering.report import sample_texts
from aligner.formats import Record
from aligner.jobs import verdicts
from aligner.jobs.inputs import corpus_of
from aligner.jobs.locks import holding
from aligner.jobs.store import OUTCOME, Outcome, StoredJob, as_json
from aligner.runtime.writing import written_whole
from aligner.text.languages.codes import canonical

_LOOKAHEAD = 1000  # rows that today's readers may leave out, such as units that are not to be translated


def upgrade_verdicts(job: StoredJob) -> None:
    with holding(job.folder / "upgrading.lock"), verdicts.opened(job.folder) as database:
        [(found,)] = database.execute("PRAGMA user_version")
        if found > verdicts.FORMAT:
            raise ConflictError(f"The verdicts have format {found}, from a later version; upgrade")
        if found < verdicts.FORMAT:
            _rewrite(job, database)


def _rewrite(job: StoredJob, earlier: Connection) -> None:
    summary = job.summary
    criteria = job.options_as(Criteria, threshold=summary["threshold"])
    judge = Judge(criteria, canonical(summary["source_lang"]), canonical(summary["target_lang"]))
    partial, next_row = job.folder / f"{verdicts.FILE_NAME}.partial", 0

    def verdict_on(record: Record) -> Verdict:
        nonlocal next_row
        # That release did not note which scores `fast` had estimated, so any may be an estimate.
        row = earlier.execute(
            "SELECT number, objections, score, bleu, cosine, manhattan, ? AND score NOTNULL FROM verdicts "
            "WHERE number BETWEEN ? AND ? AND source = ? AND target = ? ORDER BY number LIMIT 1",
            (criteria.fast, next_row, next_row + _LOOKAHEAD, *sample_texts(record.pair)),
        ).fetchone()
        if row is None:
            return MALFORMED if record.malformed else judge.verdicts([record.pair])[0]
        next_row = row[0] + 1
        return verdicts.verdict_of(summary["threshold"], *row[1:])

    with ExitStack() as stack:
        corpus = stack.enter_context(corpus_of(job).open())
        writer = verdicts.VerdictWriter(partial, criteria, stack, corpus)
        for record in corpus:
            writer.add(record, verdict_on(record))
        stats = replace(writer.finish(summary["signature"]).stats, warnings=summary["warnings"])
    with written_whole(job.folder / OUTCOME) as file:
        file.write(as_json(Outcome(status="done", summary=summary | asdict(stats))))
    partial.replace(job.folder / verdicts.FILE_NAME)
