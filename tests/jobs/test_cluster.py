"""Jobs with ALIGNER_RAY_ADDRESS. `benchmarks.service.two_nodes` kills a whole node."""

import os
from contextlib import suppress

import psutil
import pytest

from aligner.errors import AlignerError
from aligner.runtime.hardware import batching_cores
from aligner.runtime.settings import current_settings
from aligner.runtime.worker_settings import WorkerSettings

pytestmark = pytest.mark.usefixtures("use_tiny_encoder")

OPTIONS = {"source_lang": "en", "target_lang": "de", "rules": False}
WORK = {
    "filter": {"a.tsv": "The cat sleeps.\tDie Katze schlaeft.\nWe read.\tWir lesen.\n"},
    "align": {"a.txt": "The cat sleeps. We read.", "b.html": "<p>Die Katze schlaeft. Wir lesen."},
}
DOWNLOADS = {"filter": {"part": "all"}, "align": {"format": "json"}}


def test_a_cluster_gives_one_machines_bytes(jobs, cluster, start, monkeypatch):
    head, address = cluster
    expected = {
        kind: jobs.download(jobs.run(kind, files, **OPTIONS), **DOWNLOADS[kind]).content
        for kind, files in WORK.items()
    }
    monkeypatch.setenv("ALIGNER_RAY_ADDRESS", address)
    start("worker")
    for kind, files in WORK.items():
        job_id = jobs.submit(kind, files, **OPTIONS)
        jobs.wait(lambda: "ray::_work" in str([*commands_under(head)]))
        jobs.until(job_id, "done")
        assert jobs.download(job_id, **DOWNLOADS[kind]).content == expected[kind]


def commands_under(head):
    for each in head.children(recursive=True):
        with suppress(psutil.Error):
            yield each.cmdline()


def test_a_cluster_that_does_not_answer_fails_the_job(jobs, port, monkeypatch):
    monkeypatch.setenv("ALIGNER_RAY_ADDRESS", f"127.0.0.1:{port.getsockname()[1]}")
    assert jobs.get(jobs.run("align", WORK["align"]))["error"]["code"] == "cluster_unavailable"


@pytest.mark.parametrize("fitted", [b"weights", None])
def test_a_worker_takes_our_settings_in_place_of_its_nodes(tmp_path, monkeypatch, fitted):
    ours = {"ALIGNER_ENCODER": "our/encoder", "CT2_FORCE_CPU_ISA": "AVX2", "ALIGNER_THREADS": "7"}
    if fitted:
        (tmp_path / "ours.npz").write_bytes(fitted)
        ours["ALIGNER_FITTED"] = str(tmp_path / "ours.npz")
    monkeypatch.setattr(os, "environ", ours)
    sent = WorkerSettings.like_ours(threads=3)
    (tmp_path / "ours.npz").unlink(missing_ok=True)

    node = {
        "ALIGNER_ENCODER": "other",
        "ALIGNER_FITTED": "other.npz",
        "ALIGNER_CACHE": str(tmp_path / "node"),
    }
    monkeypatch.setattr(os, "environ", node)
    sent.apply()
    taken = current_settings()
    assert (taken.encoder, taken.threads, taken.cache) == ("our/encoder", 3, tmp_path / "node")
    assert batching_cores() == 7
    assert (taken.fitted and taken.fitted.read_bytes(), node["CT2_FORCE_CPU_ISA"]) == (fitted, "AVX2")
    with pytest.raises(AlignerError, match=r"and this machine 0\.0\.1"):
        WorkerSettings("0.0.1", {}, None).apply()
