import bz2
import gzip
import io
import json
import lzma
import struct
import tracemalloc
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from starlette.datastructures import UploadFile
from xopen import xopen

from aligner.errors import InputError, LimitError
from aligner.formats.streams import unpacking
from aligner.jobs import store
from aligner.jobs.results import job_pairs
from aligner.jobs.uploads import save_uploads

CORPUS = {"a.tsv": b"One\tEins\n"}
DOCUMENTS = {"a.txt": b"One.", "b.txt": b"Eins."}


def zipped(data, method=ZIP_DEFLATED, parts=1):
    with ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for number in range(parts):
            archive.writestr(f"{number}.xml", data)
    return buffer.getvalue()


def zstd(data):
    with xopen(buffer := io.BytesIO(), "wb", format="zst", threads=0) as file:
        file.write(data)
    return buffer.getvalue()


def understated(data):
    archive = zipped(data)
    return archive.replace(struct.pack("<I", len(data)), struct.pack("<I", 10))


def folders(tmp_path):
    return list(tmp_path.glob("home/jobs/" + "?" * 32))


@pytest.mark.parametrize(
    ("kind", "files", "options", "cause"),
    [
        ("sort", CORPUS, {}, "kind"),
        ("mine", CORPUS, {}, "two documents"),
        ("align", {}, {}, "two documents, or one"),
        ("filter", CORPUS, {"treshold": 1}, "treshold"),
        ("filter", CORPUS, {"threshold": -1}, "threshold"),
        ("filter", CORPUS, {"source_lang": "../en"}, "source_lang"),
        ("filter", CORPUS, {"encoding": "klingon"}, "unknown encoding"),
        ("filter", CORPUS, {"rules": {"too_long": {"max": 1}}}, "too_long"),
        ("filter", CORPUS, {"rules": "rules.toml"}, "rules"),
        ("filter", CORPUS, {"bleu_model": "some/model"}, "no model named"),
        ("filter", CORPUS, {"dev": CORPUS}, "fine-tuning only"),
        ("filter", {"a.tsv.gz": gzip.compress(b"One\tEins\n")[:-9]}, {}, "a.tsv.gz is damaged"),
        ("align", DOCUMENTS, {"fitted": "weights.npz"}, "fitted"),
        ("mine", DOCUMENTS, {"method": "fusion"}, "method"),
        ("finetune", CORPUS, {}, "name"),
        ("finetune", CORPUS, {"name": "../up"}, "name"),
        ("finetune", CORPUS, {"name": "t5-small"}, "pretrained"),
        ("finetune", CORPUS, {"name": "new", "base": "."}, "no model named"),
        ("finetune", CORPUS, {"name": "new", "base": "some/model"}, "no model named"),
    ],
)
def test_a_bad_submission_names_its_cause_and_leaves_nothing(jobs, tmp_path, kind, files, options, cause):
    reply = jobs.post(kind, files, **options)
    assert (reply.status_code, reply.json()["code"]) == (422, "invalid_input")
    assert cause in reply.json()["message"]
    assert str(tmp_path) not in reply.text
    assert not folders(tmp_path)


@pytest.mark.parametrize("options", ["{", "[]", "[" * 100_000, '{"threshold": NaN}'], ids=range(4))
def test_options_must_be_a_json_object(jobs, options):
    files = {"files": ("a.tsv", b"")}
    assert (
        jobs.http.post("/jobs", data={"kind": "filter", "options": options}, files=files).status_code == 422
    )


def test_a_full_queue_says_when_to_retry(jobs, monkeypatch):
    monkeypatch.setenv("ALIGNER_MAX_QUEUED_JOBS", "2")
    first, second = (jobs.submit("filter", CORPUS) for _ in range(2))
    refused = jobs.post("filter", CORPUS)
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "30")
    assert jobs.download(first).status_code == 409
    assert jobs.http.post(f"/jobs/{first}/cancel").json()["status"] == "cancelled"
    third = jobs.submit("filter", CORPUS)
    listed = [(job["id"], job["status"]) for job in jobs.http.get("/jobs").json()["jobs"]]
    assert listed == [(third, "queued"), (second, "queued"), (first, "cancelled")]


def test_a_later_format_is_refused_but_can_be_deleted(jobs, tmp_path):
    job_id = jobs.submit("filter", CORPUS)
    (store.job_folder(job_id) / "job.json").write_text(json.dumps({"format": store.FORMAT + 1}))
    assert "later version" in jobs.get(job_id)["message"]
    assert jobs.http.get("/jobs").json() == {"jobs": []}
    assert jobs.http.delete(f"/jobs/{job_id}").status_code == 204
    assert not folders(tmp_path)
    assert jobs.http.delete(f"/jobs/{job_id}").status_code == 404
    with pytest.raises(InputError, match=r"^There is no job"), job_pairs(".."):
        pass


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("a.tsv.gz", gzip.compress),
        ("a.tsv.xz", lzma.compress),
        ("a.tsv.bz2", bz2.compress),
        ("a.tsv.zst", zstd),
        ("unsuspected.tsv", gzip.compress),
        ("a.xlsx", zipped),
        ("a.docx.gz", lambda data: gzip.compress(zipped(data))),
    ],
)
def test_an_upload_may_unpack_only_so_far(jobs, tmp_path, monkeypatch, name, pack):
    monkeypatch.setenv("ALIGNER_MAX_UNPACKED_BYTES", "100000")
    reply = jobs.post("filter", {name: pack(b"a" * 101_000)})
    assert reply.status_code == 413
    assert reply.json()["message"].startswith(f"{name} unpacks to more than 100,000 bytes")
    assert not folders(tmp_path)
    assert jobs.post("filter", {name: pack(b"a" * 99_000)}).status_code == 202


@pytest.mark.parametrize(
    ("make", "error", "message"),
    [
        (lambda: lzma.compress(bytes(10**6)) * 5000, LimitError, "200 times"),
        (lambda: zipped(bytes(10**6), parts=30), LimitError, "200 times"),
        (lambda: understated(bytes(10**7)), InputError, "damaged|more than it states"),
        (lambda: zipped(b"a", ZIP_BZIP2), InputError, "packed in a way"),
        (lambda: zipped(b"", parts=3000), LimitError, "too many parts"),
    ],
    ids=range(5),
)
def test_a_bomb_is_refused_early_in_flat_memory(tmp_path, monkeypatch, make, error, message):
    monkeypatch.setattr(unpacking, "_MAX_DIRECTORY_BYTES", 100_000)
    (tmp_path / "bomb").write_bytes(make())
    tracemalloc.start()
    try:
        with pytest.raises(error, match=message):
            unpacking.check_unpacked(tmp_path / "bomb", 10**10)
        assert tracemalloc.get_traced_memory()[1] < 10**7 - 10**5  # xz's dictionary takes 8 MB
    finally:
        tracemalloc.stop()


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["..", "/", "\\", ".", "\0", "\n", ".TMX", "-", "a" * 300, "\u202e\ud800"])))
def test_no_name_becomes_a_path(tmp_path_factory, parts):
    folder = tmp_path_factory.getbasetemp() / "uploads"
    [path] = save_uploads([UploadFile(io.BytesIO(b"text"), filename="".join(parts))], folder)
    assert (path.parent, path.stem, path.read_bytes()) == (folder, "1", b"text")


@pytest.mark.parametrize("content", [b"", b"\n \n", bytes(range(256)) * 20])
@pytest.mark.parametrize(("kind", "others"), [("filter", {}), ("align", {"zh.txt": "你好。"})])
def test_an_empty_or_binary_upload_fails_by_name(jobs, kind, others, content):
    job = jobs.get(jobs.run(kind, {"mine.txt": content} | others))
    assert job["status"] == "failed" and job["error"]["message"].startswith("mine.txt")
