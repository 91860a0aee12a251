"""The jobs' endpoints with no worker, whose work a test does in its own process; and real workers."""

import json
import subprocess
import time
from contextlib import ExitStack, suppress

import psutil
import pytest
from aligner.app.errors import add_error_handlers
from aligner.app.routes import jobs as routes
from fastapi import FastAPI
from fastapi.testclient import TestClient

from aligner.jobs import store
from aligner.jobs.workers import process


class Jobs:
    def __init__(self, http):
        self.http = http

    def post(self, kind, files, dev=None, **options):
        named = [("files", item) for item in files.items()] + [("dev", item) for item in (dev or {}).items()]
        return self.http.post("/jobs", data={"kind": kind, "options": json.dumps(options)}, files=named)

    def submit(self, kind, files, **options):
        reply = self.post(kind, files, **options)
        assert reply.status_code == 202, reply.text
        return reply.json()["id"]

    def run(self, kind, files, **options):
        job_id = self.submit(kind, files, **options)
        process.do(store.load(job_id))
        return job_id

    def get(self, job_id):
        return self.http.get(f"/jobs/{job_id}").json()

    def download(self, job_id, **query):
        return self.http.get(f"/jobs/{job_id}/download", params=query)

    def until(self, job_id, status):
        return self.wait(lambda: (job := self.get(job_id))["status"] == status and job)

    @staticmethod
    def wait(condition):
        deadline = time.monotonic() + 180
        while not (value := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return value


@pytest.fixture(scope="session")
def _http():
    app = FastAPI()
    app.include_router(routes.router)
    add_error_handlers(app)
    return TestClient(app)


@pytest.fixture
def jobs(_http, tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("ALIGNER_JOB_NICENESS", "0")
    return Jobs(_http)


@pytest.fixture
def start(command, tmp_path):
    """Starts a subcommand. All write to the test's `log`."""

    def stop(child):
        with suppress(psutil.NoSuchProcess):
            child.kill()
        child.wait()

    def started(*arguments):
        child = psutil.Popen([*command, *arguments], stdout=log, stderr=subprocess.STDOUT)
        stack.callback(stop, child)
        return child

    with (tmp_path / "log").open("w") as log, ExitStack() as stack:
        yield started
