"""Fine-tuning through the jobs' endpoints, with the job's work done in this process."""

import io
import json
import pickle
from itertools import product
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from aligner.app.server import create_app
from fastapi.testclient import TestClient

from aligner.jobs import store
from aligner.jobs.workers import process, tasks
from aligner.training.finetune import finetune
from aligner.training.options import TrainingOptions
from aligner.translation.models.registry import find

pytestmark = [pytest.mark.usefixtures("hub"), pytest.mark.filterwarnings("ignore:.*sacremoses")]

WORDS = product(
    [("cat", "猫"), ("dog", "狗"), ("book", "书")], [("sleeps", "睡觉"), ("runs", "跑"), ("flies", "飞")]
)
CORPUS = "en\tzh\n" + "".join(f"The {a} {b}.\t{c}在{d}。\n" for (a, c), (b, d) in WORDS)
BRIEFLY = TrainingOptions(steps=1)


@pytest.fixture
def http(monkeypatch):
    monkeypatch.setenv("ALIGNER_THREADS", "1")
    return TestClient(create_app(), base_url="http://127.0.0.1")


def submit(http):
    options = {"name": "pets", "base": "opus-mt-en-zh", "steps": 12, "promote": True}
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
    assert [point["step"] for point in http.get(f"/jobs/{job.id}").json()["curve"]] == [10, 12]
    [sample] = summary["samples"]
    assert sample.pop("after")
    assert sample == {"source": "We read books.", "reference": "我们读书。", "before": "我们读书。"}
    assert (summary["before"]["chrf"], http.get("/models/pets").json()["after"]) == (100, summary["after"])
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


def zipped(parts):
    with ZipFile(file := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            if content is not None:
                archive.writestr(name, content)
    return file.getvalue()


def test_a_model_is_exported_imported_promoted_and_deleted(http, home, run, monkeypatch):
    def imported(content, **form):
        return http.post("/models/import", files={"file": ("pets.zip", content)}, data=form)

    def translated():
        request = {"text": "The cat sleeps.", "source_lang": "English", "target_lang": "中文"}
        reply = http.post("/translate", json=request).json()
        return reply["model"], reply["translation"]

    process.do(submit(http))
    exported, (_, translation) = http.get("/models/pets/download").content, translated()
    with ZipFile(io.BytesIO(exported)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert b"We read books" not in exported

    monkeypatch.setenv("ALIGNER_MAX_UNPACKED_BYTES", "5000000")
    manifest, config = (json.loads(parts[name]) for name in ("model.json", "weights/config.json"))
    parts["model.json"] = json.dumps(manifest | {"name": "copy"})
    for changes, cause in [
        ({"../escaped": b"x"}, "no part of a model"),
        ({"weights/pytorch_model.bin": pickle.dumps([])}, "no part of a model"),
        ({"int8/band-1-2/../../escaped": b"x"}, "no part of a model"),
        ({"int8/band-1-2/model.bin": b"x"}, "damaged"),
        ({"profile.npy": pickle.dumps([])}, "profile.npy is damaged"),
        ({"int8/model.bin": None}, "lacks int8/model.bin"),
        ({"int8/model.bin": parts["int8/model.bin"][:999]}, "damaged"),
        ({"README.md": bytes(2_000_000)}, "is over 1,000,000 bytes"),
        ({"int8/model.bin": bytes(5_000_000)}, "unpacks to more than 5,000,000"),
        ({"model.json": b"[" * 100_000}, "damaged"),
        ({"model.json": json.dumps(manifest | {"format": 3})}, "format"),
        ({"model.json": json.dumps(manifest | {"name": "../up"})}, "A model's name"),
    ]:
        reply = imported(zipped(parts | changes))
        assert reply.status_code in (413, 422) and cause in reply.json()["message"], reply.text
        assert str(home) not in reply.text and "/tmp" not in reply.text
    assert "pets.zip is no exported model" in imported(b"no zip").json()["message"]
    assert imported(exported).json()["fields"] == ["overwrite"]
    assert "pretrained" in imported(exported, name="t5-small", overwrite=True).json()["message"]
    assert len(list(home.glob("models/*/"))) == 1 and not list(home.glob("training/*/"))

    config |= {"auto_map": {"AutoConfig": "a/b--c.D"}, "_attn_implementation_internal": "a/b"}
    reply = imported(zipped(parts | {"weights/config.json": json.dumps(config)}))
    assert (reply.status_code, reply.json()["name"], reply.json()["is_default"]) == (201, "copy", False)
    assert "a/b" not in (find("copy").folder / "weights/config.json").read_text()
    assert http.post("/models/copy/promote").status_code == 204
    assert translated() == ("copy", translation)
    trained = finetune(
        [("The cat runs.", "猫在跑。"), ("A dog.", "狗。")],
        name="on",
        base="copy",
        source_lang="en",
        target_lang="zh",
        options=BRIEFLY,
    )
    assert trained.report.base == "copy"

    assert [http.delete(f"/models/{name}").status_code for name in ("copy", "copy", "t5-small")] == [
        204,
        404,
        422,
    ]
    assert translated()[0] == "pets"
    for line in ("export pets pets.zip", "remove pets", "import pets.zip --name back", "promote back"):
        assert run(f"models {line}").exit_code == 0
    assert translated() == ("back", translation)
