"""Fine-tuning through the jobs' endpoints, with the job's work done in this process."""

import json
from itertools import product

import pytest
from aligner.app.server import create_app
from fastapi.testclient import TestClient

from aligner.jobs import store
from aligner.jobs.workers import process, tasks
from aligner.translation.models.registry import find

pytestmark = [pytest.mark.usefixtures("hub"), pytest.mark.filterwarnings("ignore:.*sacremoses")]

WORDS = product(
    [("cat", "猫"), ("dog", "狗"), ("book", "书")], [("sleeps", "睡觉"), ("runs", "跑"), ("flies", "飞")]
)
CORPUS = "en\tzh\n" + "".join(f"The {a} {b}.\t{c}在{d}。\n" for (a, c), (b, d) in WORDS)


@pytest.fixture
def http(monkeypatch):
    monkeypatch.setenv("ALIGNER_THREADS", "1")
    return TestClient(create_app(), base_url="http://127.0.0.1")


def submit(http):
    options = {"name": "pets", "base": "opus-mt-en-zh", "steps": 2, "promote": True}
    files = {"files": ("pets.tsv", CORPUS), "dev": ("dev.tsv", "We read books.\t我们读书。\n")}
    reply = http.post("/jobs", data={"kind": "finetune", "options": json.dumps(options)}, files=files)
    return store.load(reply.json()["id"])


def test_a_job_killed_after_installing_its_model_still_ends_with_its_card(http):
    job = submit(http)
    tasks.run_task(job, lambda *_: None)  # all but the outcome
    installed = find("pets").folder
    process.do(job)
    summary = http.get(f"/jobs/{job.id}").json()["summary"]
    assert (summary["name"], summary["is_default"], find("pets").folder) == ("pets", True, installed)
    card = http.get(f"/jobs/{job.id}/download").text
    assert card.startswith("# pets")
    assert "| dev pairs | 1 |" in card
    http.delete(f"/jobs/{job.id}")
    request = {"text": "The cat sleeps.", "source_lang": "en", "target_lang": "zh"}
    assert http.post("/translate", json=request).json()["model"] == "pets"


def test_cancelling_discards_the_unfinished_run(http, home):
    def interrupt(*_):
        raise KeyboardInterrupt

    job = submit(http)
    with pytest.raises(KeyboardInterrupt):
        tasks.run_task(job, interrupt)
    assert list(home.glob("training/*/*"))
    http.post(f"/jobs/{job.id}/cancel")
    assert not list(home.glob("training/*/*"))
