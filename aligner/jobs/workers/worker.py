"""A worker: takes jobs from the queue, one at a time, and takes over from workers that have died."""

import logging
import shutil
import time
from contextlib import suppress
from itertools import count
from pathlib import Path
from threading import Event
from uuid import uuid4

from dbos import DBOS, DBOSClient, error

from aligner.jobs import store
from aligner.jobs.settings import JobSettings
from aligner.jobs.workers import queue
from aligner.jobs.workers.supervisor import supervise
from aligner.runtime.locks import holding, is_held

log = logging.getLogger(__name__)

_POLL_SECONDS = 0.25
_TICK_SECONDS = 2
_TICKS_BETWEEN_SWEEPS = 30
_LEFTOVER_SECONDS = 3600  # longer than saving an upload takes


def work(stop: Event) -> None:
    """Until `stop` is set. A job that is running then is left for the next worker."""
    root, name = JobSettings().jobs, uuid4().hex
    workers = root / "workers"
    workers.mkdir(parents=True, exist_ok=True)
    with queue.connected() as client, holding(workers / name):
        _take_over(client, workers)  # first, so that interrupted jobs keep their turn
        _sweep(client, root)
        stopping = Event()
        try:
            _launch(name, stopping)
            for tick in count(1):
                if stop.wait(_TICK_SECONDS):
                    break
                _take_over(client, workers)
                if tick % _TICKS_BETWEEN_SWEEPS == 0:
                    _sweep(client, root)
        finally:
            DBOS.destroy(destroy_registry=True)
            stopping.set()
            (workers / name).unlink(missing_ok=True)


def _launch(name: str, stopping: Event) -> None:
    DBOS(
        config={
            "name": queue.APPLICATION,
            "application_version": queue.APPLICATION_VERSION,
            "system_database_url": queue.database_url(),
            "executor_id": name,
            "enable_otlp": False,
            "log_level": "ERROR",
        }
    )

    @DBOS.workflow(name=queue.WORKFLOW)
    def run(job_id: str) -> None:
        supervise(job_id, stopping)
        if stopping.is_set():
            raise SystemExit  # DBOS records no result for this, so the workflow stays pending

    DBOS.launch()
    DBOS.register_queue(queue.QUEUE, worker_concurrency=1, polling_interval_sec=_POLL_SECONDS)


def _take_over(client: DBOSClient, workers: Path) -> None:
    """By itself, DBOS recovers a workflow only when a worker of the same name starts."""
    with holding(workers.with_suffix(".lock")):
        for workflow in client.list_workflows(status="PENDING", load_input=False, load_output=False):
            if not is_held(worker := workers / str(workflow.executor_id)):
                worker.unlink(missing_ok=True)
                with suppress(error.DBOSNonExistentWorkflowError):
                    client.resume_workflow(workflow.workflow_id)


def _sweep(client: DBOSClient, root: Path) -> None:
    """Mends what a kill in the middle of submitting or deleting leaves."""
    for job in store.all_jobs(unfinished=True):
        if client.list_workflows(workflow_ids=[job.id], status=["SUCCESS", "ERROR"]):
            client.delete_workflow(job.id)
        queue.enqueue(client, job.id)
    for path in [*root.glob("?" * 32), *root.glob("*/download-*"), *root.glob("workers/*")]:
        with suppress(FileNotFoundError):
            if (path / store.RECORD).exists() or time.time() - path.stat().st_mtime < _LEFTOVER_SECONDS:
                continue
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif not is_held(path):
                path.unlink()
