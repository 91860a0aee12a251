"""Fine-tuning as a job."""

import shutil
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from filelock import FileLock, Timeout

from aligner.jobs.inputs import corpus_of
from aligner.jobs.store import StoredJob, read_json
from aligner.runtime.progress import Progress
from aligner.runtime.settings import current_settings
from aligner.training.options import TrainingOptions
from aligner.translation.models import finetuned
from aligner.translation.models.registry import default_names, find, promote

CARD = "card.md"
_BEGUN = "begun"  # exists once the unfinished run of the model's name is the job's own


def finetune_job(job: StoredJob, progress: Progress) -> dict[str, Any]:
    name = job.options["name"]
    if not _has_installed(job):
        _train(job, progress)
    if job.options.get("promote"):
        promote(name)
    model = find(name)
    assert model.folder
    shutil.copyfile(model.folder / finetuned.CARD, job.folder / CARD)
    manifest = read_json(model.folder / "model.json")
    summary = {
        key: manifest[key] for key in ("name", "base", "source_lang", "target_lang", "before", "after")
    }
    return summary | {"is_default": name in default_names().values()}


def discard_unfinished(job: StoredJob) -> None:
    """A run that nobody will resume would keep its checkpoints, and block its model's name."""
    begun, outcome = job.folder / _BEGUN, job.outcome()
    if not begun.exists() or not outcome or outcome.status == "done":
        return
    for label in (current_settings().home / "training").glob("*/run.json"):
        with suppress(Timeout, FileNotFoundError, ValueError):
            if read_json(label)["name"] == job.options["name"]:
                with FileLock(f"{label.parent}.lock", blocking=False):
                    shutil.rmtree(label.parent)
    begun.unlink(missing_ok=True)


def _train(job: StoredJob, progress: Progress) -> None:
    from aligner.training.finetune import finetune

    options, begun = job.options, job.folder / _BEGUN

    def marking(stage: str, done: int, total: int | None) -> None:
        begun.touch()
        progress(stage, done, total)

    with ExitStack() as stack:
        corpus = stack.enter_context(corpus_of(job).open())
        held_out = replace(
            corpus_of(job, job.dev), source_lang=corpus.source_lang, target_lang=corpus.target_lang
        )
        dev = stack.enter_context(held_out.open()) if job.dev else None
        finetune(
            (record.pair for record in corpus),
            name=options["name"],
            # Looked up again: were the model gone by now, its name would be taken for a folder's.
            base=find(options["base"]).name if "base" in options else None,
            dev=(record.pair for record in dev) if dev else None,
            source_lang=corpus.source_lang,
            target_lang=corpus.target_lang,
            options=TrainingOptions(
                **{k: v for k, v in options.items() if k in TrainingOptions.model_fields}
            ),
            include_rejected=options.get("include_rejected", False),
            notes=[f"Made by job {job.id}."],
            overwrite=options.get("overwrite", False),
            progress=marking,
        )


def _has_installed(job: StoredJob) -> bool:
    """A kill may come between the model's installation and the job's end."""
    model = finetuned.installed().get(job.options["name"])
    return bool(model and model.folder and job.id in (model.folder / finetuned.CARD).read_text("utf-8"))
