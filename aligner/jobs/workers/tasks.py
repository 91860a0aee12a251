"""The work of each kind of job. Each leaves its result in the job's folder, and returns a summary."""

from dataclasses import asdict
from functools import partial
from typing import Any

from aligner.alignment.align import align
from aligner.alignment.options import AlignOptions
from aligner.errors import InputError
from aligner.filtering.corpus import judge_corpus, usual_threshold
from aligner.filtering.criteria import Criteria
from aligner.formats import read_document, read_lines
from aligner.jobs import verdicts
from aligner.jobs.finetuning import finetune_job
from aligner.jobs.inputs import corpus_of, naming_uploads
from aligner.jobs.options import DocumentOptions
from aligner.jobs.store import StoredJob
from aligner.review.store import save_original
from aligner.runtime.progress import Progress


def run_task(job: StoredJob, progress: Progress) -> dict[str, Any]:
    with naming_uploads(job):
        return {"filter": _filter, "finetune": finetune_job}.get(job.kind, _align)(job, progress)


def _align(job: StoredJob, progress: Progress) -> dict[str, Any]:
    given = job.options_as(DocumentOptions)
    read = read_lines if given.lines else read_document
    source, target = texts = [read(path, given.encoding) for path in job.paths()]
    for path, text in zip(job.paths(), texts, strict=True):
        if not any(map(str.strip, text)):
            raise InputError(f"{path} holds no text")
    alignment = align(source, target, job.options_as(AlignOptions), progress=progress)
    save_original(job.folder, alignment)
    return _summary(alignment)


def _filter(job: StoredJob, progress: Progress) -> dict[str, Any]:
    criteria, path = job.options_as(Criteria), job.folder / verdicts.FILE_NAME
    with corpus_of(job).open() as corpus:
        if all(record.malformed for record in corpus):
            raise InputError(f"{job.paths()[0]} holds no pair")
        threshold = usual_threshold(criteria, corpus)
    writer = partial(verdicts.VerdictWriter, path, criteria)
    result = judge_corpus(corpus_of(job), criteria, writer, path, progress=progress)
    return _summary(result) | {"threshold": threshold, "resumed": result.resumed}


def _summary(result: Any) -> dict[str, Any]:
    about = {name: getattr(result, name) for name in ("source_lang", "target_lang", "signature")}
    return about | asdict(result.stats)
