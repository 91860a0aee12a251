"""Fine-tuning as a job."""

import json
import shutil
from contextlib import ExitStack
from dataclasses import asdict, replace
from typing import Any

from aligner.jobs.inputs import corpus_of
from aligner.jobs.options import FinetuneJobOptions
from aligner.jobs.store import CURVE, StoredJob
from aligner.runtime.progress import Progress
from aligner.runtime.writing import written_whole
from aligner.training.options import TrainingOptions
from aligner.training.results import DevLoss
from aligner.training.summary import folder_of, model_summary
from aligner.training.workspace import discard_unfinished
from aligner.translation.models import finetuned
from aligner.translation.models.registry import promote

CARD = "card.md"
_BEGUN = "begun"  # marks that the unfinished run under the model's name belongs to this job


def finetune_job(job: StoredJob, progress: Progress) -> dict[str, Any]:
    name = job.options["name"]
    # A kill may have come between the model's installation and the job's end.
    if not (model := finetuned.installed().get(name)) or model.origin != job.id:
        _train(job, progress)
    if job.options.get("promote"):
        promote(name)
    shutil.copyfile(folder_of(name) / finetuned.CARD, job.folder / CARD)
    return asdict(model_summary(name))


def discard_checkpoints(job: StoredJob) -> None:
    """A run that nobody will resume would keep its checkpoints, and block its model's name."""
    begun, outcome = job.folder / _BEGUN, job.outcome()
    if begun.exists() and outcome and outcome.status != "done":
        discard_unfinished(job.options["name"])
        begun.unlink(missing_ok=True)


def _train(job: StoredJob, progress: Progress) -> None:
    from aligner.training.finetune import finetune

    def marking(stage: str, done: int, total: int | None) -> None:
        (job.folder / _BEGUN).touch()
        progress(stage, done, total)

    def save_curve(curve: list[DevLoss]) -> None:
        with written_whole(job.folder / CURVE) as file:
            file.write(json.dumps(curve, default=asdict).encode())

    options = job.options_as(FinetuneJobOptions)
    with ExitStack() as stack:
        corpus = stack.enter_context(corpus_of(job).open())
        dev = replace(corpus_of(job, job.dev), source_lang=corpus.source_lang, target_lang=corpus.target_lang)
        finetune(
            corpus.pairs(),
            name=options.name,
            base=options.base,
            dev=stack.enter_context(dev.open()).pairs() if job.dev else None,
            source_lang=corpus.source_lang,
            target_lang=corpus.target_lang,
            options=job.options_as(TrainingOptions),
            include_rejected=options.include_rejected,
            notes=[f"Made by job {job.id}."],
            origin=job.id,
            overwrite=options.overwrite,
            progress=marking,
            watch_curve=save_curve,
        )
