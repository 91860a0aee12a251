"""A finished job's pairs. Needs no server."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import Verdict
from aligner.formats import Corpus, Record
from aligner.pair import Pair

from ..review.store import reviewed_alignment
from . import store, verdicts
from .inputs import corpus_of
from .store import StoredJob


@contextmanager
def job_pairs(job_id: str) -> Iterator[tuple[str, str, Iterator[Pair]]]:
    """The languages, and a filter job's kept pairs, or an alignment's two-sided ones with any edits."""
    job = store.finished(job_id, "align", "mine", "filter")
    if job.kind == "filter":
        with judged_records(job) as (corpus, judged):
            assert corpus.source_lang and corpus.target_lang
            kept = (record.pair for record, verdict in judged if verdict.accepted)
            yield corpus.source_lang, corpus.target_lang, kept
    else:
        alignment = reviewed_alignment(job.folder)
        pairs = (Pair(p.source, p.target) for p in alignment.pairs if p.source.strip() and p.target.strip())
        yield alignment.source_lang, alignment.target_lang, pairs


@contextmanager
def judged_records(
    job: StoredJob, threshold: float | None = None
) -> Iterator[tuple[Corpus, Iterator[tuple[Record, Verdict]]]]:
    """The upload is read again, so that its records have all that their format holds."""
    summary = job.view().summary or {}
    with corpus_of(job).open() as corpus, verdicts.opened(job.folder) as database:
        judged = zip(corpus, verdicts.verdicts(database, criteria_of(job, threshold).threshold), strict=True)
        yield replace(corpus, source_lang=summary["source_lang"], target_lang=summary["target_lang"]), judged


def criteria_of(job: StoredJob, threshold: float | None = None) -> Criteria:
    given: dict[str, Any] = job.options if threshold is None else job.options | {"threshold": threshold}
    return Criteria.of(**{name: given.get(name) for name in Criteria.model_fields})
