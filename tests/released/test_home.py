"""A home folder of the released version opens whole. Only documented interfaces are used."""

import base64
import io
import json
import time
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from aligner.app.server import create_app
from fastapi.testclient import TestClient

from aligner import memory

EN_ZH = {"source_lang": "en", "target_lang": "zh"}


@pytest.fixture
def http(released):
    return TestClient(create_app(), base_url="http://127.0.0.1")


def narrowed(new, old):
    """The new value without the fields that the old one lacks, since a reply may gain some."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {name: narrowed(new[name], old[name]) for name in old if name in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(narrowed, new, old))
    return new


def elements(content):
    """Those of an XML file, without what tells when and by which version it was written."""
    return [
        {"tag": each.tag, "text": each.text, "tail": each.tail}
        | {f"@{name}": value for name, value in each.items() if not name.startswith("creation")}
        for each in ElementTree.fromstring(content).iter()
    ]


def parsed(content):
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                return {name: archive.read(name) for name in archive.namelist()}
        return [list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(content))]
    if content.startswith(b"<?xml"):
        return elements(content)
    return [json.loads(line) if line.startswith("{") else line for line in content.decode().splitlines()]


def check(http, then):
    reply = http.post(then["path"], json=then["body"]) if then["body"] else http.get(then["path"])
    assert reply.status_code == 200, (then["path"], reply.text)
    old = parsed(then["text"].encode() if "text" in then else base64.b64decode(then["base64"]))
    assert narrowed(parsed(reply.content), old) == old, (then["path"], then["body"])
    headers = {name: value for name, value in then["headers"].items() if value}
    assert {name: reply.headers.get(name) for name in headers} == headers, then["path"]


@pytest.mark.parametrize(
    "topic",
    [
        "list",
        "align",
        "mine",
        "tsv",
        "finetune",
        "failed",
        "cancelled",
        "queued",
        "memories",
        "model",
    ],
)
def test_requests_are_answered_as_they_were(http, released, topic):
    replies = released["replies"][topic]
    assert replies
    # The second round meets whatever the first one has migrated.
    for then in replies * 2:
        check(http, then)


@pytest.mark.parametrize(("name", "count"), [("trados", 8), ("xlsx", 10)])
def test_a_file_that_is_now_read_as_other_pairs_has_the_right_verdict_on_each(http, released, name, count):
    """The released version took a Trados unit for one pair, and passed over a sheet without a header."""
    path = f"/jobs/{released['jobs'][name]}"
    pairs = parsed(http.get(f"{path}/download?part=all&format=jsonl").content)
    assert len(pairs) == count
    assert {pair["source"]: pair["reasons"] for pair in pairs if not pair["accepted"]} == {
        "The train to the coast leaves from the last platform.": ["low_score"],
        "Bake the loaf for 40 minutes.": ["numbers"],
    }
    for counts in (http.get(f"{path}/report").json(), http.get(path).json()["summary"]):
        assert (counts["total"], counts["accepted"]) == (count, count - 2)
    kept = str(parsed(http.get(f"{path}/download").content))
    for pair in pairs:
        assert (pair["source"] in kept) == pair["accepted"]


def test_the_queued_job_runs_to_its_end_and_no_other_runs_again(released, serving):
    path = f"/jobs/{released['jobs']['queued']}"
    with serving(job_niceness=0) as (_, http):
        deadline = time.monotonic() + 300
        while (job := http.get(path).json())["status"] in ("queued", "running"):
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert job["status"] == "done", job
        pairs = parsed(http.get(f"{path}/download?part=all&format=jsonl").content)
        assert [pair["accepted"] for pair in pairs] == [True, True, True, False]
        for topic in ("align", "tsv", "finetune", "failed", "cancelled"):
            for then in released["replies"][topic]:
                check(http, then)


def test_the_review_goes_on(http, released):
    path = f"/jobs/{released['jobs']['align']}"
    before = http.get(f"{path}/review").json()
    last = before["rows"][-1]
    corrected = last | {"target": [last["target"][0] | {"text": "我更想留在村里。"}], "status": "edited"}
    edit = {"revision": 4, "splices": [{"start": len(before["rows"]) - 1, "count": 1, "rows": [corrected]}]}
    assert http.post(f"{path}/review/edits", json=edit).json()["revision"] == 5
    assert http.post(f"{path}/review/edits", json=edit).status_code == 409
    assert http.get(f"{path}/review").json()["rows"][:-1] == before["rows"][:-1]

    splices = http.post(f"{path}/review/realign", json={"revision": 5}).json()["splices"]
    assert http.post(f"{path}/review/edits", json={"revision": 5, "splices": splices}).status_code == 200
    pairs = {pair["source"]: pair for pair in http.get(f"{path}/download?format=json").json()["pairs"]}
    assert pairs["I would rather stay in the village."]["target"] == "我更想留在村里。"
    assert pairs["My aunt lights the oven,"]["target"] == "我姑姑点燃烤炉。"
    assert pairs["My aunt lights the oven,"]["score"] is not None


@pytest.mark.parametrize("name", ["align", "mine", "tsv", "trados", "xlsx"])
def test_a_job_goes_into_a_memory(http, released, name):
    job = released["jobs"][name]
    assert http.post("/memories/new/job", json={"job": job}).status_code == 200
    matches = memory.search("The bakery opens before sunrise.", memory="new", min_score=0, limit=20, **EN_ZH)
    assert matches
    assert not memory.search("Bake the loaf for 40 minutes.", memory="new", **EN_ZH)


def test_a_job_can_be_deleted(http, released):
    for job in released["jobs"].values():
        assert http.delete(f"/jobs/{job}").is_success
        assert http.get(f"/jobs/{job}").status_code == 404


def test_the_memories_take_more_pairs(released):
    languages = {"source_lang": "en", "target_lang": "fr-FR"}

    def translations(text):
        return [match.target for match in memory.search(text, memory="paris", **languages)]

    assert translations("Lock the door.") == ["Verrouillez la porte.", "Fermez la porte."]
    pairs = [("Lock the door.", "Fermez la porte."), ("Open the window.", "Ouvrez la fenêtre.")]
    imported = memory.import_pairs("paris", pairs, **languages)
    assert (imported.added, imported.known) == (1, 1)
    assert translations("Lock the door.") == ["Fermez la porte.", "Verrouillez la porte."]
    assert translations("Open the small window.") == ["Ouvrez la fenêtre."]
    memory.delete_memory("mixed")
    sizes = [(each.name, each.segments) for each in memory.list_memories()]
    assert sorted(sizes) == [("bakery", 8), ("paris", 4), ("quebec", 1)]


@pytest.mark.parametrize(("region", "word"), [("fr-FR", "mail"), ("fr-CA", "courriel")])
def test_the_memories_keep_their_regions(released, run, region, word):
    result = run(f"translate --source-lang en --target-lang {region}", "Send me an email.")
    assert result.stdout.strip() == f"Envoyez-moi un {word}."


def test_the_model_is_still_the_default_and_can_be_removed(released, run):
    assert run("translate --source-lang en --target-lang zh", "The dog runs.").stdout.strip() == "狗在跑。"
    assert "pets" in run("models list").stdout
    assert run("models remove pets").exit_code == 0
    assert "pets" not in run("models list").stdout


def test_the_fitted_weights_align_as_they_did(released, run):
    run("align files/bakery.en files/bakery.zh --lines --fitted files/house.npz -o now.json")
    now, then = json.loads(Path("now.json").read_text("utf-8")), released["fitted"]
    for new, old in zip(now["pairs"], then["pairs"], strict=True):
        assert (new["source_ids"], new["target_ids"]) == (old["source_ids"], old["target_ids"])
        assert new["confidence"] == pytest.approx(old["confidence"], abs=0.05)  # processors round differently
    assert then["signature"].rpartition("|")[2] in now["signature"]


def test_the_settings_file_judges_as_it_did(released, run):
    run("filter files/labelled.tsv --settings files/settings.json --all -o now.jsonl")
    for new, old in zip(parsed(Path("now.jsonl").read_bytes()), released["calibrated"], strict=True):
        assert (new["accepted"], new["reasons"]) == (old["accepted"], old["reasons"])
        assert new["score"] == pytest.approx(old["score"], abs=0.03)
    Path("numbers.tsv").write_text("Bake the loaf for 40 minutes.\t把面包烤25分钟。\n", "utf-8")
    unchecked = "filter numbers.tsv --rules-only --source-lang en --target-lang zh"
    assert not run(unchecked).stdout
    assert "40 minutes" in run(f"{unchecked} --settings files/settings.json").stdout
