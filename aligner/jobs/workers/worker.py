"""A worker, which runs one job at a time in a child process.

The jobs' folders are the queue. A job waits while it has no outcome and nobody holds its lock. The system
frees the locks of a worker that dies, so another worker then takes its job.
"""

import logging
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Thread

from aligner.jobs import store
from aligner.jobs.finetuning import discard_checkpoints
from aligner.jobs.locks import holding, is_held
from aligner.jobs.schemas import JobError
from aligner.jobs.store import Outcome, StoredJob

log = logging.getLogger(__name__)

MAX_CRASHES = 3  # of a job's process, under one worker
MAX_STARTS = 20  # in all, since a job may also take its worker with it
_IDLE_SECONDS = 0.5
_WATCH_SECONDS = 0.1
_SWEEP_SECONDS = 60
_RETRY_SECONDS = 10
_STOP_SECONDS = 3  # past this, the next worker takes over as it does after a kill
_LEFTOVER_SECONDS = 3600  # longer than saving an upload takes


def work(stop: Event) -> None:
    """Runs jobs, the oldest first, until `stop` is set. A job that is running then is queued again."""
    next_sweep = 0.0
    while not stop.is_set():
        with _surviving_errors(stop):
            if time.monotonic() >= next_sweep:
                next_sweep = time.monotonic() + _SWEEP_SECONDS
                _sweep()
            if not any(run_unless_taken(job, stop) for job in store.all_jobs(unfinished=True)):
                stop.wait(_IDLE_SECONDS)


@contextmanager
def working_in_background() -> Iterator[None]:
    stop = Event()
    thread = Thread(target=work, args=[stop], name="worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(_STOP_SECONDS)


def run_unless_taken(job: StoredJob, stop: Event) -> bool:
    """Whether this worker ran the job. A job may be deleted at any moment."""
    with _surviving_errors(stop), suppress(FileNotFoundError), ExitStack() as stack:
        with holding(job.folder.with_name("taking.lock")):  # or two workers could both find it free
            if is_held(job.folder / store.LOCK):
                return False
            lock = stack.enter_context(holding(job.folder / store.LOCK))
        crashes = 0
        while job.is_unfinished and not stop.is_set():
            if crashes == MAX_CRASHES or _count_start(job) > MAX_STARTS:
                message = "The job's process died again and again, perhaps for lack of memory."
                job.end(Outcome(status="failed", error=JobError(code="crashed", message=message)))
            else:
                log.info("Job %s (%s) starts.", job.id, job.kind)
                _run_process(job, lock, stop)
                crashes += 1
        if outcome := job.outcome():
            discard_checkpoints(job)
            log.info("Job %s: %s.", job.id, outcome.error.code if outcome.error else outcome.status)
        return True
    return False


def _count_start(job: StoredJob) -> int:
    with (job.folder / "starts").open("ab") as file:
        file.write(b".")
        return file.tell()


def _run_process(job: StoredJob, lock: int, stop: Event) -> None:
    """The process shares the job's lock, so that no second one starts while it lives."""
    command = [sys.executable, "-P", "-m", f"{__package__}.process", job.id]
    with (
        (job.folder / "log").open("ab") as output,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=output, stderr=output, pass_fds=[lock]
        ) as process,
    ):
        while process.poll() is None and job.is_unfinished and not stop.is_set():
            stop.wait(_WATCH_SECONDS)
        process.kill()


def _sweep() -> None:
    """Removes the folders that a kill leaves in the middle of submitting, downloading or deleting."""
    root = store.jobs_folder()
    for path in [*root.glob("?" * 32), *root.glob("*/download-*")]:
        with suppress(FileNotFoundError):
            if not (path / store.RECORD).exists() and time.time() - path.stat().st_mtime > _LEFTOVER_SECONDS:
                shutil.rmtree(path, ignore_errors=True)


@contextmanager
def _surviving_errors(stop: Event) -> Iterator[None]:
    try:
        yield
    except Exception:  # such as a full disk, which must not end the worker for good
        log.exception("The worker failed, and will go on.")
        stop.wait(_RETRY_SECONDS)
