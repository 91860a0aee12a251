"""Submitting, cancelling and deleting jobs, from any process that shares their folder."""

import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from aligner.errors import ConflictError, InputError, NotFoundError, QueueFullError
from aligner.formats import write_corpus
from aligner.formats.streams.reading import MAX_DOCUMENT_BYTES
from aligner.jobs import store
from aligner.jobs.finetuning import discard_checkpoints
from aligner.jobs.locks import holding, is_held
from aligner.jobs.options import PairsOfJob, checked_options
from aligner.jobs.results import job_pairs
from aligner.jobs.schemas import Kind
from aligner.jobs.store import Outcome, StoredJob, Upload
from aligner.jobs.uploads import IncomingFile, save_uploads, shown_name
from aligner.pair import Pair, UsablePairs
from aligner.runtime.settings import ServiceSettings
from aligner.runtime.writing import write_once
from aligner.validation import changed

_STOP_SECONDS = 10
_CORPUS = (1, 2), "one corpus, or two line-aligned files"
_FILES: dict[Kind, tuple[tuple[int, ...], str]] = {
    "align": ((1, 2), "two documents, or one that holds both languages"),
    "mine": ((2,), "two documents"),
    "filter": _CORPUS,
    "finetune": _CORPUS,
    "translate": ((1,), "one file"),
}


def check_room() -> None:
    most = ServiceSettings().max_queued_jobs
    if len(store.all_jobs(unfinished=True)) >= most:
        raise QueueFullError(f"The queue is full, at {most} unfinished jobs; try again later, or cancel one")


def submit(
    kind: Kind,
    files: Sequence[IncomingFile],
    dev: Sequence[IncomingFile],
    options: str,
    glossary: Sequence[IncomingFile] = (),
) -> StoredJob:
    arguments, reading = checked_options(kind, options)
    counts, wanted = ((0,), "no files beside a `job`") if "job" in arguments else _FILES[kind]
    if len(files) not in counts:
        raise InputError(f"a job of kind {kind} takes {wanted}, not {len(files)}")
    if len(dev) > (2 if kind == "finetune" else 0):
        raise InputError("dev is for fine-tuning only: one corpus, or two line-aligned files")
    if len(glossary) > (1 if kind == "translate" else 0):
        raise InputError("glossary is for translating only: one file")
    folder = store.jobs_folder() / uuid4().hex
    folder.mkdir(mode=0o700, parents=True)
    try:
        if "job" in arguments:
            saved = [_copy_pairs(arguments, folder / "input")]
        else:
            limit = None if kind in ("filter", "finetune") else MAX_DOCUMENT_BYTES
            saved = _saved(files, folder / "input", limit)
        saved_dev = _saved(dev, folder / "dev") if dev else []
        saved_glossary = _saved(glossary, folder / "glossary", MAX_DOCUMENT_BYTES) if glossary else []
        with holding(folder.with_name("submitting.lock")):
            check_room()
            job = StoredJob(
                id=folder.name,
                kind=kind,
                created=datetime.now(UTC),
                files=saved,
                dev=saved_dev,
                glossary=saved_glossary,
                options=arguments,
                reading=reading,
            )
            write_once(folder / store.RECORD, store.as_json(job))
    except BaseException:
        shutil.rmtree(folder)
        raise
    return job


def cancel(job: StoredJob) -> None:
    """Returns when the work has stopped. A job that has ended already stays as it is."""
    job.end(Outcome(status="cancelled"))
    deadline = time.monotonic() + _STOP_SECONDS
    while is_held(job.folder / store.LOCK) and time.monotonic() < deadline:
        time.sleep(0.05)
    discard_checkpoints(job)


def delete(job_id: str) -> None:
    folder = store.job_folder(job_id)
    with suppress(ConflictError, NotFoundError):  # a job that cannot be read can still be deleted
        cancel(store.load(job_id))
    (folder / store.RECORD).unlink(missing_ok=True)
    shutil.rmtree(folder, ignore_errors=True)  # a worker sweeps up whatever is written later


def _saved(files: Sequence[IncomingFile], folder: Path, limit: int | None = None) -> list[Upload]:
    return [
        Upload(name=shown_name(file), path=f"{folder.name}/{path.name}")
        for file, path in zip(files, save_uploads(files, folder, limit), strict=True)
    ]


def _copy_pairs(options: dict[str, Any], folder: Path) -> Upload:
    """Another job's pairs as they are now, so that deleting it or reviewing on changes nothing for this one.

    Their languages are put into `options`.
    """
    wanted = changed(PairsOfJob, None, {name: options.get(name) for name in PairsOfJob.model_fields})
    usable, path, count = UsablePairs(wanted.include_rejected), folder / "1.jsonl", 0
    folder.mkdir()
    with (
        store.reading(options["job"]) as job,
        job_pairs(job.id, wanted.threshold, wanted.min_confidence) as (source, target, pairs),
        write_corpus(path) as writer,
    ):
        for pair in filter(usable.admits, pairs):
            writer.write(Pair(pair.source, pair.target))
            count += 1
    if not count:
        raise InputError(
            "the job has no accepted pair to learn from; to use the others, give --include-rejected"
        )
    options.setdefault("source_lang", source)
    options.setdefault("target_lang", target)
    return Upload(name=job.files[0].name, path=f"{folder.name}/{path.name}")
