"""A finished job's pairs and report."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from aligner.errors import InputError
from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import Verdict
from aligner.filtering.report import FilterReport, ReportBuilder
from aligner.formats import Corpus, Record
from aligner.jobs import store, verdicts
from aligner.jobs.inputs import corpus_of
from aligner.jobs.store import StoredJob
from aligner.jobs.upgrading import upgrade_verdicts
from aligner.pair import Pair
from aligner.review.store import reviewed_alignment


@contextmanager
def job_pairs(
    job_id: str, threshold: float | None = None, min_confidence: float = 0
) -> Iterator[tuple[str, str, Iterator[Pair]]]:
    """The languages, and each pair with its verdict. A link of too little confidence counts as rejected."""
    job = store.finished(job_id, "align", "mine", "filter")
    has_wrong_cut = min_confidence > 0 if job.kind == "filter" else threshold is not None
    if has_wrong_cut:
        raise InputError("a filter job is cut by threshold, and an alignment by min_confidence")
    if job.kind == "filter":
        with judged_records(job, threshold) as (corpus, judged):
            assert corpus.source_lang and corpus.target_lang
            pairs = (
                replace(each.pair, accepted=verdict.accepted)
                for each, verdict in judged
                if not each.malformed
            )
            yield corpus.source_lang, corpus.target_lang, pairs
    else:
        alignment = reviewed_alignment(job.folder)
        pairs = (
            Pair(each.source, each.target, accepted=each.accepted and each.confidence >= min_confidence)
            for each in alignment.pairs
            if all(each.link)
        )
        yield alignment.source_lang, alignment.target_lang, pairs


@contextmanager
def judged_records(
    job: StoredJob, threshold: float | None = None
) -> Iterator[tuple[Corpus, Iterator[tuple[Record, Verdict]]]]:
    """The upload is read again, so that its records have all that their format holds."""
    upgrade_verdicts(job)
    summary = job.summary
    with corpus_of(job).open() as corpus, verdicts.opened(job.folder) as database:
        judged = zip(corpus, verdicts.verdicts(database, threshold), strict=True)
        yield replace(corpus, source_lang=summary["source_lang"], target_lang=summary["target_lang"]), judged


def filter_report(job: StoredJob, threshold: float | None = None) -> FilterReport:
    upgrade_verdicts(job)
    shown = job.summary["threshold"] if threshold is None else threshold
    builder = ReportBuilder(shown, job.options_as(Criteria).weights.total)
    with verdicts.opened(job.folder) as database:
        verdicts.fill_report(builder, database, threshold)
    return builder.report()
