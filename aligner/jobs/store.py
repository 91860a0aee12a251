"""Jobs on disk, a folder each. A job exists while its job.json does, and has ended once it has an outcome."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from aligner.errors import ConflictError, NotFoundError, fields_named, naming_fields
from aligner.jobs.locks import is_held
from aligner.jobs.schemas import Ending, Job, JobError, JobProgress, Kind
from aligner.runtime.settings import current_settings
from aligner.runtime.writing import write_once
from aligner.validation import Model, changed

FORMAT = 2  # of the whole folder; it only adds to format 1
RECORD, OUTCOME, LOCK = "job.json", "outcome.json", "lock"
PROGRESS, CURVE = "progress.json", "curve.json"
_ID = "[0-9a-f]{32}"
_MISSING = "There is no job with this id"


class Upload(BaseModel):
    name: str  # the user's, only ever shown
    path: str  # within the job's folder


class Outcome(BaseModel):
    status: Ending
    error: JobError | None = None
    summary: dict[str, Any] | None = None

    def for_caller(self) -> dict[str, Any]:
        """Its messages name a job's options, and not the command's."""
        error, summary = self.error, self.summary
        if error:
            fields = error.fields or fields_named(error.message)
            error = JobError(code=error.code, message=naming_fields(error.message), fields=fields)
        if summary and "warnings" in summary:
            summary = summary | {"warnings": [*map(naming_fields, summary["warnings"])]}
        return {"status": self.status, "error": error, "summary": summary}


class StoredJob(BaseModel):
    format: int = FORMAT
    id: str
    kind: Kind
    created: datetime
    files: list[Upload]
    dev: list[Upload] = []
    glossary: list[Upload] = []
    options: dict[str, Any]  # of the work, as far as the caller gave them
    reading: dict[str, Any]  # how to read the files

    @property
    def folder(self) -> Path:
        return jobs_folder() / self.id

    @property
    def is_unfinished(self) -> bool:
        return (self.folder / RECORD).exists() and not (self.folder / OUTCOME).exists()

    @property
    def is_explained(self) -> bool:
        """Whether its pairs have quality and evidence. Without them, its downloads have no such columns."""
        return self.format > 1

    @property
    def summary(self) -> dict[str, Any]:
        return self.view().summary or {}

    def options_as(self, model: type[Model], **changes: object) -> Model:
        """Those of the job's options that the model has."""
        given = {
            name: value for name, value in (self.options | self.reading).items() if name in model.model_fields
        }
        return changed(model, None, given | changes)

    def paths(self, uploads: list[Upload] | None = None) -> list[Path]:
        return [self.folder / upload.path for upload in (self.files if uploads is None else uploads)]

    def outcome(self) -> Outcome | None:
        with suppress(FileNotFoundError):
            return Outcome(**read_json(self.folder / OUTCOME))
        return None

    def end(self, outcome: Outcome) -> None:
        """The first outcome stands, so that a job cannot be both done and cancelled."""
        with suppress(FileExistsError, FileNotFoundError):
            write_once(self.folder / OUTCOME, as_json(outcome))

    def view(self) -> Job:
        folder, names = self.folder, [upload.name for upload in self.files]
        about: dict[str, Any] = {"id": self.id, "kind": self.kind, "files": names, "created": self.created}
        about["options"] = {
            name: value for name, value in (self.options | self.reading).items() if name != "mode"
        }
        is_running = is_held(folder / LOCK)  # asked first, or a job that just ended would look queued
        outcome = self.outcome()
        with suppress(FileNotFoundError):
            about["curve"] = read_json(folder / CURVE)
        if outcome:
            return Job(**about, **outcome.for_caller())
        if not is_running:
            return Job(**about, status="queued")
        with suppress(FileNotFoundError, ValueError):
            about["progress"] = JobProgress(**read_json(folder / PROGRESS))
        return Job(**about, status="running")


def jobs_folder() -> Path:
    return current_settings().home.absolute() / "jobs"


def job_folder(job_id: str) -> Path:
    folder = jobs_folder() / job_id
    if not (re.fullmatch(_ID, job_id) and (folder / RECORD).exists()):
        raise NotFoundError(_MISSING)
    return folder


def load(job_id: str) -> StoredJob:
    record = job_folder(job_id) / RECORD
    try:
        stored = read_json(record)
        if stored["format"] <= FORMAT:
            return StoredJob(**stored)
    except FileNotFoundError:
        raise NotFoundError(_MISSING) from None
    except (ValueError, LookupError, TypeError):
        raise ConflictError("The job's record is damaged; delete the job") from None
    raise ConflictError(f"The job has format {stored['format']}, from a later version; upgrade")


def finished(job_id: str, *kinds: str) -> StoredJob:
    job = load(job_id)
    if kinds and job.kind not in kinds:
        raise ConflictError(f"This needs a job of kind {' or '.join(kinds)}, not {job.kind}")
    if (status := job.view().status) != "done":
        raise ConflictError(f"The job has no result: its status is {status}")
    return job


@contextmanager
def reading(job_id: str, *kinds: str) -> Iterator[StoredJob]:
    """A finished job. If it is deleted meanwhile, the error says that, and not which file was missed."""
    try:
        yield finished(job_id, *kinds)
    except Exception:
        job_folder(job_id)
        raise


def all_jobs(*, unfinished: bool = False) -> list[StoredJob]:
    """Those that this version can read, the oldest first."""
    jobs = []
    for folder in jobs_folder().glob("?" * 32):
        if not (unfinished and (folder / OUTCOME).exists()):
            with suppress(NotFoundError, ConflictError):
                jobs.append(load(folder.name))
    return sorted(jobs, key=lambda job: job.created)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def as_json(model: BaseModel) -> bytes:
    """pydantic's own writer refuses the lone surrogates that a user's text may hold."""
    return json.dumps(model.model_dump(), default=str).encode()
