"""The work of each kind of job. Each leaves its result in the job's folder, and returns a summary."""

import json
from dataclasses import asdict
from functools import partial
from typing import Any

from aligner.alignment.align import align
from aligner.alignment.files import FileOptions
from aligner.filtering.corpus import judge_corpus
from aligner.formats import open_output
from aligner.progress import Progress

from . import verdicts
from .finetuning import finetune_job
from .inputs import corpus_of, naming_uploads
from .results import criteria_of
from .store import StoredJob


def run_task(job: StoredJob, progress: Progress) -> dict[str, Any]:
    with naming_uploads(job):
        return {"filter": _filter, "finetune": finetune_job}.get(job.kind, _align)(job, progress)


def _align(job: StoredJob, progress: Progress) -> dict[str, Any]:
    source, target = map(FileOptions(**job.reading).read, job.paths())
    alignment = align(source, target, progress=progress, **job.options)
    with open_output(job.folder / "alignment.json") as file:
        file.write(json.dumps(asdict(alignment)).encode())
    return _summary(alignment)


def _filter(job: StoredJob, progress: Progress) -> dict[str, Any]:
    writer, beside = partial(verdicts.VerdictWriter, job.folder), job.folder / verdicts.FILE_NAME
    criteria = criteria_of(job)
    result = judge_corpus(corpus_of(job), criteria, writer, beside, progress=progress)
    return _summary(result) | {"threshold": criteria.threshold, "resumed": result.resumed}


def _summary(result: Any) -> dict[str, Any]:
    about = {name: getattr(result, name) for name in ("source_lang", "target_lang", "signature")}
    return about | asdict(result.stats)
