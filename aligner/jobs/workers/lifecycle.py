"""The worker inside the server."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

from aligner.jobs.settings import JobSettings
from aligner.jobs.workers import queue

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.1
_RESTART_SECONDS = 10
_STOP_SECONDS = 3  # past this, the next worker takes over as it does after a kill


@contextmanager
def running_jobs() -> Iterator[None]:
    settings, stop = JobSettings(), Event()
    if not settings.worker:
        yield
        return
    thread = Thread(target=_keep_working, args=(settings.jobs, stop), name="worker", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(_STOP_SECONDS)


def _keep_working(jobs: Path, stop: Event) -> None:
    """Nothing is loaded or written until there has been a job."""
    had_jobs = jobs.exists()
    while not stop.wait(_POLL_SECONDS):
        if had_jobs or (jobs / queue.FILE_NAME).exists():
            try:
                from aligner.jobs.workers.worker import work

                work(stop)
            except Exception:  # such as a full disk: the server goes on, and so must its jobs
                log.exception("The worker failed, and will start again.")
                stop.wait(_RESTART_SECONDS)
