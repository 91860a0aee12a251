"""The queue: DBOS, on an SQLite file. It holds jobs' ids and nothing of their content.

DBOS is imported on first use, so that a server without jobs does not pay for it.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from aligner.jobs.settings import JobSettings

if TYPE_CHECKING:
    from dbos import DBOSClient

FILE_NAME = "queue.sqlite"
APPLICATION, QUEUE, WORKFLOW = "bitext-aligner", "jobs", "job"
# DBOS runs a workflow only under the version that it was queued for, so this must outlast releases.
APPLICATION_VERSION = "1"


def database_url() -> str:
    from sqlalchemy import URL

    return URL.create("sqlite", database=str(JobSettings().jobs / FILE_NAME)).render_as_string()


@contextmanager
def connected() -> Iterator["DBOSClient"]:
    from dbos import DBOS, DBOSClient

    JobSettings().jobs.mkdir(parents=True, exist_ok=True)
    DBOS.migrate(database_url())
    client = DBOSClient(system_database_url=database_url(), application_name=APPLICATION)
    try:
        yield client
    finally:
        client.destroy()


def enqueue(client: "DBOSClient", job_id: str) -> None:
    """A job that the queue holds already stays as it is."""
    client.enqueue(
        {
            "queue_name": QUEUE,
            "workflow_name": WORKFLOW,
            "workflow_id": job_id,
            "app_version": APPLICATION_VERSION,
        },
        job_id,
    )
