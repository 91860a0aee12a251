"""Seeing one job to its end: starting its process, stopping it, and starting it again after a crash."""

import logging
import subprocess
import sys
from contextlib import suppress
from threading import Event

from aligner.jobs import store
from aligner.jobs.finetuning import discard_unfinished
from aligner.jobs.schemas import JobError
from aligner.jobs.store import JobUnavailableError, Outcome, StoredJob
from aligner.runtime.locks import holding

log = logging.getLogger(__name__)

MAX_CRASHES = 3  # of its own process, under one worker
MAX_STARTS = 20  # in all, since a job may also take its worker with it
_POLL_SECONDS = 0.1


def supervise(job_id: str, stopping: Event) -> None:
    """Returns when the job has ended or is gone, or when the worker is `stopping`."""
    with suppress(JobUnavailableError, FileNotFoundError):  # it may be deleted at any moment
        job = store.load(job_id)
        if job.outcome():
            return
        with holding(job.folder / store.LOCK) as lock:
            crashes = 0
            while not (job.outcome() or stopping.is_set()):
                if crashes == MAX_CRASHES or _count_start(job) > MAX_STARTS:
                    message = "The job's process died again and again, perhaps for lack of memory."
                    job.end(Outcome(status="failed", error=JobError(code="crashed", message=message)))
                else:
                    log.info("Job %s (%s) starts.", job.id, job.kind)
                    _run_process(job, lock, stopping)
                    crashes += 1
                if not (job.folder / store.RECORD).exists():
                    return
            if outcome := job.outcome():
                discard_unfinished(job)
                log.info("Job %s: %s.", job.id, outcome.error.code if outcome.error else outcome.status)


def _count_start(job: StoredJob) -> int:
    with (job.folder / "starts").open("ab") as file:
        file.write(b".")
        return file.tell()


def _run_process(job: StoredJob, lock: int, stopping: Event) -> None:
    """It shares the lock, so that no second one starts while it lives."""
    record, outcome = job.folder / store.RECORD, job.folder / store.OUTCOME
    command = [sys.executable, "-P", "-m", f"{__package__}.process", job.id]
    with (
        (job.folder / "log").open("ab") as output,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=output, stderr=output, pass_fds=[lock]
        ) as process,
    ):
        while process.poll() is None and record.exists() and not outcome.exists():
            if stopping.wait(_POLL_SECONDS):
                break
        process.kill()
