"""Jobs on disk, a folder each. A job exists while its job.json does, and has ended once it has an outcome."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from pydantic import BaseModel
from starlette.exceptions import HTTPException

from aligner.errors import InputError
from aligner.jobs.schemas import Ending, Job, JobError, JobProgress, Kind
from aligner.jobs.settings import JobSettings
from aligner.runtime.locks import is_held

FORMAT = 1  # of the whole folder
RECORD, OUTCOME, PROGRESS, LOCK = "job.json", "outcome.json", "progress.json", "lock"
ID_PATTERN = "[0-9a-f]{32}"


class JobUnavailableError(HTTPException, InputError):
    """Has a status for the service, and is an ordinary error for the command line."""

    def __str__(self) -> str:
        return str(self.detail)


class Upload(BaseModel):
    name: str  # the user's, only ever shown
    path: str  # within the job's folder


class Outcome(BaseModel):
    status: Ending
    error: JobError | None = None
    summary: dict[str, Any] | None = None


class StoredJob(BaseModel):
    format: int = FORMAT
    id: str
    kind: Kind
    created: datetime
    files: list[Upload]
    dev: list[Upload] = []
    options: dict[str, Any]  # keyword arguments of the library's function
    reading: dict[str, Any]  # how to read the files

    @property
    def folder(self) -> Path:
        return JobSettings().jobs / self.id

    def paths(self, uploads: list[Upload] | None = None) -> list[Path]:
        return [self.folder / upload.path for upload in (self.files if uploads is None else uploads)]

    def outcome(self) -> Outcome | None:
        with suppress(FileNotFoundError):
            return Outcome(**read_json(self.folder / OUTCOME))
        return None

    def end(self, outcome: Outcome) -> None:
        """The first outcome stands, so that a job cannot be both done and cancelled."""
        with suppress(FileExistsError, FileNotFoundError):
            write_once(self.folder / OUTCOME, outcome)

    def view(self) -> Job:
        folder, names = self.folder, [upload.name for upload in self.files]
        about: dict[str, Any] = {"id": self.id, "kind": self.kind, "files": names, "created": self.created}
        is_running = is_held(folder / LOCK)  # before the outcome, which is written under this lock
        if outcome := self.outcome():
            return Job(**about, **dict(outcome))
        if not is_running:
            return Job(**about, status="queued")
        with suppress(FileNotFoundError, ValueError):
            about["progress"] = JobProgress(**read_json(folder / PROGRESS))
        return Job(**about, status="running")


def job_folder(job_id: str) -> Path:
    folder = JobSettings().jobs / job_id
    if not (re.fullmatch(ID_PATTERN, job_id) and (folder / RECORD).exists()):
        raise _missing()
    return folder


def load(job_id: str) -> StoredJob:
    try:
        stored = read_json(job_folder(job_id) / RECORD)
        if stored["format"] <= FORMAT:
            return StoredJob(**stored)
    except FileNotFoundError:
        raise _missing() from None
    except JobUnavailableError:
        raise
    except (ValueError, LookupError, TypeError):
        raise JobUnavailableError(409, "The job's record is damaged; delete the job") from None
    raise JobUnavailableError(409, f"The job has format {stored['format']}, from a later version; upgrade")


def finished(job_id: str, *kinds: str) -> StoredJob:
    job = load(job_id)
    if kinds and job.kind not in kinds:
        raise JobUnavailableError(409, f"This needs a job of kind {' or '.join(kinds)}, not {job.kind}")
    if (status := job.view().status) != "done":
        raise JobUnavailableError(409, f"The job has no result: its status is {status}")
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

    def readable() -> Iterator[StoredJob]:
        for record in JobSettings().jobs.glob(f"*/{RECORD}"):
            if not (unfinished and record.with_name(OUTCOME).exists()):
                with suppress(JobUnavailableError):
                    yield load(record.parent.name)

    return sorted(readable(), key=lambda job: job.created)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_once(path: Path, model: BaseModel) -> None:
    """Whole or not at all, and never over another file."""
    with NamedTemporaryFile("w", dir=path.parent, prefix=".") as file:
        json.dump(model.model_dump(), file, default=str)
        file.flush()
        os.fsync(file.fileno())
        os.link(file.name, path)


def _missing() -> JobUnavailableError:
    return JobUnavailableError(404, "There is no job with this id")
