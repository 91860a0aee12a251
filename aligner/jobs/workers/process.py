"""The process that does one job, with its models. It yields to requests, and ends with its worker."""

import logging
import os
import signal
import sys
import time
from pathlib import Path
from threading import Thread

from aligner.errors import AlignerError
from aligner.jobs import store
from aligner.jobs.schemas import JobError, JobProgress
from aligner.jobs.store import Outcome, StoredJob
from aligner.runtime.logs import keep_text_out_of_logs
from aligner.runtime.progress import Progress
from aligner.runtime.settings import ServiceSettings
from aligner.runtime.writing import written_whole

log = logging.getLogger(__name__)

_SECONDS_BETWEEN_REPORTS = 0.25


def main(job_id: str) -> None:
    os.nice(ServiceSettings().job_niceness)  # before any thread starts, since each has its own priority
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the worker, which then stops this
    Thread(target=_exit_with_worker, daemon=True).start()
    keep_text_out_of_logs()
    do(store.load(job_id))


def do(job: StoredJob) -> None:
    progress = _reporting(job.folder / store.PROGRESS)
    progress("Starting", 0, None)
    try:
        from aligner.jobs.workers.tasks import run_task

        outcome = Outcome(status="done", summary=run_task(job, progress))
    except AlignerError as error:
        message = str(error).encode(errors="replace").decode()
        outcome = Outcome(
            status="failed", error=JobError(code=error.code, message=message, fields=error.fields)
        )
    except Exception as error:
        log.exception("The job failed.")
        message = f"The job failed with {type(error).__name__}; the log in its folder shows where."
        outcome = Outcome(status="failed", error=JobError(code="internal_error", message=message))
    job.end(outcome)


def _exit_with_worker() -> None:
    """Standard input is a pipe from the worker, which closes however the worker ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _reporting(path: Path) -> Progress:
    last_stage, last_time = "", 0.0

    def report(stage: str, done: int, total: int | None) -> None:
        nonlocal last_stage, last_time
        if stage != last_stage or done == total or time.monotonic() - last_time > _SECONDS_BETWEEN_REPORTS:
            last_stage, last_time = stage, time.monotonic()
            with written_whole(path) as file:
                file.write(store.as_json(JobProgress(stage=stage, done=done, total=total)))

    return report


if __name__ == "__main__":
    main(sys.argv[1])
