"""Real servers, workers and job processes."""

import os
import random
import string
import subprocess
import sys
from contextlib import suppress
from threading import Event

import psutil
import pytest

from aligner.filtering.rules.parameters import Rules
from aligner.jobs import store
from aligner.jobs.workers import worker

OPTIONS = {
    "source_lang": "en",
    "target_lang": "de",
    "rules": dict(Rules.model_validate(False)) | {"duplicate": True},
}


def corpus(rows):
    chance = random.Random(0)
    words = ("".join(chance.choices(string.ascii_lowercase, k=8)) for _ in range(2 * rows))
    return {"corpus.tsv": "".join(f"Secret {word}.\tGeheim {next(words)}.\n" for word in words)}


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
def stuck(jobs):
    """Submits a job that never ends, since its input is a pipe with no writer."""

    def submit():
        job_id = jobs.submit("filter", corpus(1))
        [path] = store.load(job_id).paths()
        path.unlink()
        os.mkfifo(path)
        return job_id

    return submit


@pytest.mark.usefixtures("use_tiny_encoder")
def test_a_job_goes_on_after_its_server_is_killed(jobs, start, tmp_path):
    # Two shards: the first is repeats, and quick; the kill comes during the second.
    files = {"corpus.tsv": "Secret.\tGeheim.\n" * 1000 + corpus(1000)["corpus.tsv"]}
    undisturbed, job_id = jobs.run("filter", files, **OPTIONS), jobs.submit("filter", files, **OPTIONS)
    server = start("serve", "--port", "0")
    [child] = jobs.wait(server.children)
    jobs.wait(lambda: any(path.stat().st_size for path in store.job_folder(job_id).glob(".*.checkpoints/*")))
    server.kill()
    jobs.wait(lambda: is_gone(child))
    jobs.until(job_id, "queued")

    start("worker")
    assert jobs.until(job_id, "done")["summary"]["resumed"] == 1000
    assert jobs.download(job_id, part="all").content == jobs.download(undisturbed, part="all").content
    assert "Secret" not in (tmp_path / "log").read_text()


def test_workers_share_take_over_cancel_and_delete(jobs, start, stuck, tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_JOB_NICENESS", "3")
    first = stuck()
    # A kill in the middle of submitting leaves a folder that is no job.
    (leftover := tmp_path / "home/jobs" / ("0" * 32)).mkdir()
    os.utime(leftover, (0, 0))
    workers = [start("worker"), start("worker")]
    jobs.wait(lambda: (tmp_path / "log").read_text().count("Waiting") == 2 and jobs.get(first)["progress"])
    [busy], [spare] = ([w for w in workers if bool(w.children()) == wanted] for wanted in (True, False))
    assert busy.children()[0].nice() == min(busy.nice() + 3, 19)
    assert not (busy.net_connections() or leftover.exists())

    busy.kill()
    [child] = jobs.wait(spare.children)
    second, third = stuck(), stuck()
    assert jobs.http.post(f"/jobs/{first}/cancel").json()["status"] == "cancelled"
    assert is_gone(child)

    [child] = jobs.wait(spare.children)
    assert [jobs.get(job_id)["status"] for job_id in (second, third)] == ["running", "queued"]
    assert jobs.http.delete(f"/jobs/{second}").status_code == 204
    assert is_gone(child)

    [child] = jobs.wait(spare.children)
    spare.terminate()
    assert spare.wait(60) == 0
    assert is_gone(child)
    assert jobs.get(third)["status"] == "queued"
    assert not list(tmp_path.glob(f"home/jobs/{second}"))
    assert "Traceback" not in (tmp_path / "log").read_text()


@pytest.mark.parametrize(("earlier_starts", "runs"), [(0, worker.MAX_CRASHES), (worker.MAX_STARTS, 0)])
def test_a_job_that_keeps_dying_fails(jobs, tmp_path, monkeypatch, earlier_starts, runs):
    (dying := tmp_path / "python").write_text("#!/bin/sh\necho ran\nkill -9 $$\n")
    dying.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(dying))
    job = store.load(jobs.submit("filter", corpus(1)))
    (job.folder / "starts").write_text("." * earlier_starts)
    (job.folder / "log").touch()
    worker.run_unless_taken(job, Event())
    assert jobs.get(job.id)["error"]["code"] == "crashed"
    assert (job.folder / "log").read_text().count("ran") == runs


def test_a_job_that_cannot_be_started_holds_up_no_other(jobs, monkeypatch):
    broken, sound = (store.load(jobs.submit("filter", corpus(1))) for _ in range(2))
    (broken.folder / "starts").mkdir()
    monkeypatch.setattr(worker, "_RETRY_SECONDS", 0.01)
    monkeypatch.setattr(worker, "_run_process", lambda job, *_: job.end(store.Outcome(status="done")))
    with worker.working_in_background():
        jobs.until(sound.id, "done")


def test_a_failed_jobs_log_shows_where_but_quotes_no_text(jobs):
    script = (
        "import sys; from aligner.jobs.workers import process, tasks\n"
        "tasks.run_task = lambda *_: float(sys.argv[2]); process.main(sys.argv[1])"
    )
    job_id = jobs.submit("filter", corpus(1))
    command = [sys.executable, "-c", script, job_id, "Secret"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        log = child.stderr.read()
    assert jobs.get(job_id)["error"]["code"] == "internal_error"
    assert "ValueError" in log and "Secret" not in log
