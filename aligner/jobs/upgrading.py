"""Bringing an earlier release's filter job up to date, when its result is first asked for.

Its verdicts follow the records that the readers of that release found. Today's may find others in the same
upload: a Trados file's segments, say, in place of its paragraphs. Only those records are judged anew.
"""

import json
from contextlib import ExitStack
from dataclasses import asdict, replace
from sqlite3 import Connection

from aligner.filtering.judge import Judge, Verdict
from aligner.filtering.outputs import MALFORMED
from aligner.formats import Record, open_output
from aligner.jobs import verdicts
from aligner.jobs.inputs import corpus_of, criteria_of
from aligner.jobs.store import OUTCOME, JobUnavailableError, Outcome, StoredJob
from aligner.runtime.locks import holding
from aligner.text.languages.codes import canonical

_LOOKAHEAD = 1000  # rows that today's readers may leave out, such as units that are not to be translated


def upgrade_verdicts(job: StoredJob) -> None:
    with holding(job.folder / "upgrading.lock"), verdicts.opened(job.folder) as database:
        [(found,)] = database.execute("PRAGMA user_version")
        if found > verdicts.FORMAT:
            raise JobUnavailableError(409, f"The verdicts have format {found}, from a later version; upgrade")
        if found < verdicts.FORMAT:
            _rewrite(job, database)


def _rewrite(job: StoredJob, earlier: Connection) -> None:
    summary = job.view().summary or {}
    criteria = criteria_of(job).model_copy(update={"threshold": summary["threshold"]})
    judge = Judge(criteria, canonical(summary["source_lang"]), canonical(summary["target_lang"]))
    partial, next_row = job.folder / f"{verdicts.FILE_NAME}.partial", 0

    def verdict_on(record: Record) -> Verdict:
        nonlocal next_row
        row = earlier.execute(
            "SELECT number, objections, score, bleu, cosine, manhattan FROM verdicts "
            "WHERE number BETWEEN ? AND ? AND source = ? AND target = ? ORDER BY number LIMIT 1",
            (next_row, next_row + _LOOKAHEAD, *verdicts.sample_texts(record.pair)),
        ).fetchone()
        if row is None:
            return MALFORMED if record.malformed else judge.verdicts([record.pair])[0]
        next_row = row[0] + 1
        return verdicts.verdict_at(None, summary["threshold"], *row[1:])

    with ExitStack() as stack:
        corpus = stack.enter_context(corpus_of(job).open())
        writer = verdicts.VerdictWriter(partial, criteria, stack, corpus)
        for record in corpus:
            writer.add(record, verdict_on(record))
        stats = replace(writer.finish(summary["signature"]).stats, warnings=summary["warnings"])
    with open_output(job.folder / OUTCOME) as file:
        file.write(json.dumps(Outcome(status="done", summary=summary | asdict(stats)).model_dump()).encode())
    partial.replace(job.folder / verdicts.FILE_NAME)
