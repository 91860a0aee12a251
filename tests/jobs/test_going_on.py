"""From a finished job to a memory or a model, and what a form needs to be told."""

import json

import pytest
from aligner.app.server import create_app
from fastapi.testclient import TestClient

from aligner import memory
from aligner.errors import fields_named, naming_fields
from aligner.jobs import store
from aligner.jobs.inputs import corpus_of
from aligner.text.languages.names import code_of

pytestmark = pytest.mark.usefixtures("use_tiny_encoder")

PAIRS = [
    ("The cat sleeps all day.", "Die Katze schlaeft den ganzen Tag."),
    ("We read two books.", "Wir lesen zwei Buecher."),
    ("Nobody came home.", "Niemand kam nach Hause."),
]
CORPUS = "".join(f"{source}\t{target}\n" for source, target in PAIRS)
DOCUMENTS = {name: " ".join(side) for name, side in zip("ab", zip(*PAIRS, strict=True), strict=True)}
OPTIONS = {"source_lang": "English", "target_lang": "Deutsch", "rules": False}


@pytest.fixture
def jobs(jobs):
    jobs.http = TestClient(create_app(), base_url="http://127.0.0.1")
    return jobs


def pairs_taken(jobs, job_id, **choice):
    """Those that a memory gets, which must be those that fine-tuning gets, though the job is deleted."""
    jobs.http.post("/memories/kept/job", json={"job": job_id} | choice).raise_for_status()
    training = store.load(jobs.submit("finetune", {}, name="new", job=job_id, **choice))
    jobs.http.delete(f"/jobs/{job_id}")
    with corpus_of(training).open() as corpus:
        assert (corpus.source_lang, corpus.target_lang) == ("en", "de")
        pairs = [(pair.source, pair.target) for pair in corpus.pairs()]
    stored = jobs.http.get("/memories/kept/download?format=jsonl&source_lang=English").text.splitlines()
    assert sorted(pairs) == sorted((each["source"], each["target"]) for each in map(json.loads, stored))
    return pairs


def test_a_filter_job_is_taken_at_the_chosen_threshold(jobs):
    job_id = jobs.run("filter", {"a.tsv": CORPUS}, threshold=5, **OPTIONS)
    assert jobs.post("finetune", {}, name="new", job=job_id).json()["fields"] == ["include_rejected"]
    assert jobs.post("finetune", {}, name="new", job=job_id, min_confidence=0.5).status_code == 422
    assert jobs.post("finetune", {"a.tsv": CORPUS}, name="new", job=job_id).status_code == 422
    assert jobs.post("finetune", {}, name="new", job="../jobs").status_code == 404
    best = max(jobs.http.get(f"/jobs/{job_id}/report").json()["samples"], key=lambda each: each["score"])
    assert pairs_taken(jobs, job_id, threshold=best["score"]) == [(best["source"], best["target"])]


def test_an_alignment_is_taken_with_its_review(jobs):
    job_id = jobs.run("align", DOCUMENTS, threshold=5, **OPTIONS)
    rows = jobs.http.get(f"/jobs/{job_id}/review").json()["rows"]
    merged = rows[0] | {side: [each for row in rows for each in row[side]] for side in ("source", "target")}
    splice = {"start": 0, "count": len(rows), "rows": [merged | {"status": "edited"}]}
    jobs.http.post(f"/jobs/{job_id}/review/edits", json={"revision": 0, "splices": [splice]})
    assert pairs_taken(jobs, job_id, min_confidence=1) == [tuple(DOCUMENTS.values())]


def test_errors_name_fields_and_not_the_commands_options(jobs):
    three = {"a.tsv": "en\tde\tfr\nOne\tEins\tUn\n"}
    failed = jobs.get(jobs.run("filter", three))["error"]
    refused = jobs.http.post("/memories/new/files", files={"files": next(iter(three.items()))}).json()
    for error in (failed, refused):
        assert error["fields"] == ["source_lang", "target_lang"]
        assert error["message"].endswith("`source_lang` and `target_lang`")
    assert not memory.list_memories()
    assert jobs.post("filter", three, target_lang="Elvish!").json()["fields"] == ["target_lang"]
    assert jobs.http.post("/filter", json={"pairs": [], "threshold": -1}).json()["fields"] == ["threshold"]


def test_a_users_own_dashes_stay_in_a_message():
    message = "a --b.txt and x--columns and '--lines' are no text; name the encoding (--encoding)"
    assert naming_fields(message) == message.replace("--encoding", "`encoding`")
    assert fields_named(message) == ["encoding"]


@pytest.mark.parametrize(
    ("given", "code"),
    [
        ("german", "de"),
        ("中文", "zh"),
        ("Traditional Chinese", "zh-Hant"),
        ("Chinese (Traditional)", "zh-Hant"),
        ("Chinese (Taiwan)", "zh-TW"),
        ("Serbian (Latin)", "sr-Latn"),
        ("EN_us", "EN_us"),
        ("jp", "jp"),
        ("\ud800", "\ud800"),
    ],
    ids=ascii,
)
def test_a_languages_name_becomes_its_code(given, code):
    assert code_of(given) == code


@pytest.mark.parametrize(
    ("upload", "download"),
    [
        ("Manual v2.1 final.txt", "Manual v2.1 final"),
        ("Manual v2.1", "Manual v2.1"),
        ("book.EN-us.txt.gz", "book"),
        ("notes.to.txt", "notes.to"),
        (".txt", "job"),
    ],
)
def test_a_download_keeps_its_uploads_name(jobs, upload, download):
    job_id = jobs.run("align", {upload: "One.", "b": "Eins."}, **OPTIONS)
    assert f'filename="{download}.aligned.tmx"' in jobs.download(job_id).headers["Content-Disposition"]


def test_the_example_documents_are_served(jobs):
    english, chinese = (
        jobs.http.get(f"/examples/{name}") for name in jobs.http.get("/examples").json()["files"]
    )
    assert "lighthouse" in english.text and "灯塔" in chinese.text
