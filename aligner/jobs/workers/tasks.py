"""The work of each kind of job. Each leaves its result in the job's folder, and returns a summary."""

import json
from dataclasses import asdict
from functools import partial
from typing import Any

from aligner.alignment.align import align
from aligner.alignment.files import FileOptions
from aligner.errors import InputError
from aligner.filtering.corpus import judge_corpus, usual_threshold
from aligner.formats import open_output
from aligner.jobs import verdicts
from aligner.jobs.finetuning import finetune_job
from aligner.jobs.inputs import corpus_of, criteria_of, naming_uploads
from aligner.jobs.store import StoredJob
from aligner.runtime.progress import Progress


def run_task(job: StoredJob, progress: Progress) -> dict[str, Any]:
    with naming_uploads(job):
        return {"filter": _filter, "finetune": finetune_job}.get(job.kind, _align)(job, progress)


def _align(job: StoredJob, progress: Progress) -> dict[str, Any]:
    source, target = texts = [FileOptions(**job.reading).read(path) for path in job.paths()]
    for path, text in zip(job.paths(), texts, strict=True):
        if not any(map(str.strip, text)):
            raise InputError(f"{path} holds no text")
    alignment = align(source, target, progress=progress, **job.options)
    with open_output(job.folder / "alignment.json") as file:
        file.write(json.dumps(asdict(alignment)).encode())
    return _summary(alignment)


def _filter(job: StoredJob, progress: Progress) -> dict[str, Any]:
    criteria, path = criteria_of(job), job.folder / verdicts.FILE_NAME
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
