"""The work of each kind of job. Each leaves its result in the job's folder, and returns a summary."""

from dataclasses import asdict
from functools import partial
from typing import Any

from aligner.errors import InputError
from aligner.filtering.corpus import judge_corpus, usual_threshold
from aligner.filtering.criteria import Criteria
from aligner.jobs import verdicts
from aligner.jobs.finetuning import finetune_job
from aligner.jobs.inputs import corpus_of, naming_uploads
from aligner.jobs.store import StoredJob
from aligner.jobs.translating import translate_job
from aligner.jobs.workers.aligning import align_uploads
from aligner.review.store import save_original
from aligner.runtime.progress import Progress
from aligner.runtime.settings import ServiceSettings
from aligner.translation.models.registry import find


def run_task(job: StoredJob, progress: Progress) -> dict[str, Any]:
    tasks = {"filter": _filter, "finetune": finetune_job, "translate": translate_job}
    with naming_uploads(job):
        return tasks.get(job.kind, _align)(job, progress)


def _align(job: StoredJob, progress: Progress) -> dict[str, Any]:
    alignment = align_uploads(job, _cluster_for(job), progress)
    save_original(job.folder, alignment)
    return _summary(alignment)


def _filter(job: StoredJob, progress: Progress) -> dict[str, Any]:
    criteria, path = job.options_as(Criteria), job.folder / verdicts.FILE_NAME
    with corpus_of(job).open() as corpus:
        if all(record.malformed for record in corpus):
            raise InputError(f"{job.paths()[0]} holds no pair")
        threshold = usual_threshold(criteria, corpus)
    writer = partial(verdicts.VerdictWriter, path, criteria)
    result = judge_corpus(corpus_of(job), criteria, writer, path, ray=_cluster_for(job), progress=progress)
    return _summary(result) | {"threshold": threshold, "resumed": result.resumed}


def _cluster_for(job: StoredJob) -> str | None:
    """A fine-tuned model is stored on this machine alone, so a job that scores with one stays here."""
    model = job.options.get("bleu_model")
    return None if model and find(model).folder else ServiceSettings().ray_address


def _summary(result: Any) -> dict[str, Any]:
    about = {name: getattr(result, name) for name in ("source_lang", "target_lang", "signature")}
    return about | asdict(result.stats)
