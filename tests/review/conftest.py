"""One server, with a key, and one browser for all tests of the page."""

import json
import shutil
import time
from dataclasses import asdict
from uuid import uuid4

import pytest

from aligner.alignment.pairs import AlignedPair
from aligner.alignment.results import Alignment, AlignmentStats
from aligner.text.sentences.splitting import join_sentences

KEY = "a-key-for-the-page-tests"
CORPUS = """\
The library opens at nine.\t图书馆九点开门。
It snowed all night.\t雪下了一整夜。
My brother repairs bicycles.\t这家餐厅的鱼很新鲜。
💊 Take 20 mg daily.\t💊 每天服用50毫克。
"""


def _alignment(links, source_lang="en", target_lang="zh"):
    """From (source sentences, target sentences, confidence, any objections) for each link."""
    sides, pairs = ([], []), []
    for source, target, confidence, *objections in links:
        texts = source, target
        ids = [list(range(len(side), len(side) + len(new))) for side, new in zip(sides, texts, strict=True)]
        for side, new in zip(sides, texts, strict=True):
            side += new
        scores, reasons = ((1.2, 0.6, 0.8, 0.6), objections) if all(ids) else ((None,) * 4, ["unaligned"])
        pairs.append(
            AlignedPair(*map(join_sentences, texts), *ids, *scores, confidence, not reasons, reasons)
        )
    stats = AlignmentStats(len(pairs), len(pairs), 0, 0, 0, [])
    return Alignment(source_lang, target_lang, *sides, None, None, pairs, stats, "version:0")


@pytest.fixture(scope="session")
def write_alignment():
    def write(folder, links):
        alignment = _alignment(links)
        (folder / "alignment.json").write_text(json.dumps(asdict(alignment)))
        return alignment

    return write


@pytest.fixture(scope="package")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("review-home")


@pytest.fixture(scope="package")
def client(serving, home):
    with serving(home=home, api_keys=KEY) as (_, client):
        yield client


@pytest.fixture(scope="package")
def new_job(client, home, write_alignment):
    """Makes a finished job that has the given links, without running the aligner."""
    from aligner.jobs.store import OUTCOME, RECORD, Outcome, StoredJob, as_json

    def make(links, kind="align", target_lang="zh", names=("source.txt", "target.txt")):
        files = [{"name": name, "path": name} for name in names]
        job = StoredJob(id=uuid4().hex, kind=kind, created=0, files=files, options={}, reading={})
        folder = home / "jobs" / job.id
        folder.mkdir(parents=True)
        write_alignment(folder, links)
        summary = {"source_lang": "en", "target_lang": target_lang, "warnings": []}
        (folder / OUTCOME).write_bytes(as_json(Outcome(status="done", summary=summary)))
        (folder / RECORD).write_bytes(as_json(job))
        return job.id

    return make


@pytest.fixture(scope="package")
def _filtered(client):
    job = client.post("/jobs", data={"kind": "filter"}, files={"files": ("shop.tsv", CORPUS)}).json()
    while job["status"] in ("queued", "running"):
        time.sleep(0.1)
        job = client.get(f"/jobs/{job['id']}").json()
    assert job["status"] == "done", job
    return job["id"]


@pytest.fixture
def filter_job(_filtered, home):
    """A copy of a finished job that has filtered CORPUS, with a warning."""
    from aligner.jobs.store import OUTCOME, RECORD

    folder = home / "jobs" / uuid4().hex
    shutil.copytree(home / "jobs" / _filtered, folder)
    record, outcome = (json.loads((folder / name).read_text()) for name in (RECORD, OUTCOME))
    outcome["summary"]["warnings"] = ["the columns look swapped"]
    (folder / OUTCOME).write_text(json.dumps(outcome))
    (folder / RECORD).write_text(json.dumps(record | {"id": folder.name}))
    return folder.name


@pytest.fixture(scope="package")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not shutil.which("chromium"):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_tab(browser, client):
    """Tabs of one browser profile. A script error, a blocked asset or an outside request fails the test."""
    origin, problems = str(client.base_url), []
    context = browser.new_context(base_url=origin)
    context.set_default_timeout(120_000)
    context.on("dialog", lambda dialog: dialog.accept())
    context.on("weberror", lambda error: problems.append(str(error.error)))
    context.on("console", lambda said: "Content Security Policy" in said.text and problems.append(said.text))
    context.on("request", lambda sent: origin in sent.url or problems.append(sent.url))

    def open_tab(job=None, *, at="", knows_key=True):
        page = context.new_page()
        if knows_key:
            page.add_init_script(f"sessionStorage.setItem('key', '{KEY}')")
        page.goto(f"/#/jobs/{job}" if job else f"/#/{at}")
        if job:
            page.wait_for_selector(".cursor, #kept")
        return page

    yield open_tab
    context.close()
    assert not problems
