"""Files, HTML and glossaries over HTTP, with the tiny model, and with jobs done in this process."""

import io
import json

import docx
import pytest
from aligner.app.server import create_app
from fastapi.testclient import TestClient

from aligner import memory
from aligner.jobs import store
from aligner.jobs.workers import process

pytestmark = [pytest.mark.usefixtures("hub"), pytest.mark.filterwarnings("ignore:.*sacremoses")]

MARKDOWN = "# Title\n\nThe cat sleeps.\n\n```\nWe read books.\n```\n"
TRANSLATED = "# 标题\n\n猫在睡觉。\n\n```\nWe read books.\n```\n"


@pytest.fixture
def http(monkeypatch):
    monkeypatch.setenv("ALIGNER_API_KEYS", "key")
    return TestClient(create_app(), headers={"X-API-Key": "key"})


def translated(http, file, glossary=None, **options):
    files = {"files": file} | ({"glossary": glossary} if glossary else {})
    reply = http.post("/jobs", data={"kind": "translate", "options": json.dumps(options)}, files=files)
    process.do(store.load(reply.raise_for_status().json()["id"]))
    return http.get(reply.headers["Location"]).json(), http.get(f"{reply.headers['Location']}/download")


def test_a_job_gives_the_file_back_translated_with_its_glossary(http):
    document, glossary = docx.Document(), ("terms.csv", "zh,en\n渡轮,ferries\n")
    document.add_heading("Title")
    document.add_paragraph("The cat sleeps. We like ferries.")
    document.save(file := io.BytesIO())
    job, download = translated(http, ("Pets v2.1.en.docx", file.getvalue()), glossary, target_lang="Chinese")
    heading, paragraph = docx.Document(io.BytesIO(download.content)).paragraphs
    assert (heading.text, heading.style.name, paragraph.text) == (
        "标题",
        "Heading 1",
        "猫在睡觉。我们喜欢渡轮。",
    )
    assert 'filename="Pets v2.1.zh.docx"' in download.headers["Content-Disposition"]
    expected = {"source_lang": "en", "source_lang_detected": True, "origins": {"model": 3}, "untranslated": 0}
    assert job["summary"].items() >= expected.items()
    assert http.get(f"/jobs/{job['id']}/download?format=tmx").json()["fields"] == ["format"]


@pytest.mark.parametrize("file", [("a.txt", " \n"), ("a.po", "")])
def test_a_job_with_no_text_fails(http, file):
    job, _ = translated(http, file, source_lang="en", target_lang="zh")
    assert job["error"]["message"] == f"{file[0]} holds no text"


def test_a_job_says_what_stayed_untranslated(http):
    file, langs = ("a.md", MARKDOWN), {"source_lang": "en", "target_lang": "ko"}
    assert translated(http, file, **langs)[0]["error"]["fields"] == ["model"]
    assert translated(http, file)[0]["error"]["fields"] == ["target_lang"]
    assert translated(http, file, ("mine.csv", ""), **langs)[0]["error"]["message"].startswith("mine.csv")
    memory.import_pairs("titles", [("Title", "제목")], **langs)
    job, download = translated(http, file, **langs)
    assert download.text == MARKDOWN.replace("Title", "제목")
    assert job["summary"]["untranslated_samples"] == ["The cat sleeps."]
    assert "No model" in job["summary"]["warnings"][0]


def test_a_po_file_names_its_own_language(http):
    catalog = 'msgid ""\nmsgstr "Language: zh\\n"\n\nmsgid "The cat sleeps."\nmsgstr ""\n'
    assert 'msgstr "猫在睡觉。"' in translated(http, ("a.po", catalog))[1].text


def test_html_with_a_glossary_from_a_file(http):
    upload = {"files": {"file": ("terms.csv", "zh,en\n渡轮,ferries\n")}, "data": {"source_lang": "English"}}
    terms = http.post("/glossary", **upload).json()["terms"]
    request = {"text": '<p id="a">We like ferries.</p>', "format": "html", "glossary": terms}
    reply = http.post("/translate", json=request | {"source_lang": "en", "target_lang": "zh"})
    assert reply.json()["translation"] == '<p id="a">我们喜欢渡轮。</p>'


def test_libretranslate_translates_a_file_to_a_secret_address(http):
    def post(content=MARKDOWN, **form):
        form = {"source": "auto", "target": "zh", "api_key": "key"} | form
        return http.post("/libretranslate/translate_file", data=form, files={"file": ("a.md", content)})

    del http.headers["X-API-Key"]
    download = http.get(address := post().json()["translatedFileUrl"])
    assert (download.text, 'filename="a.zh.md"' in download.headers["Content-Disposition"]) == (
        TRANSLATED,
        True,
    )
    assert http.get(f"{address}0").status_code == 404
    assert post(api_key="wrong").status_code == 403
    assert post(b"\0\1\2" * 50).json()["error"].startswith("a.md")
    http.app.state.settings = http.app.state.settings.model_copy(update={"max_sentences": 1})
    assert "may hold 1 sentences" in post().json()["error"]


def test_translated_files_go_when_the_server_stops(monkeypatch, tmp_path):
    monkeypatch.setenv("ALIGNER_API_KEYS", "key")
    monkeypatch.setenv("ALIGNER_WORKER", "false")
    monkeypatch.setattr("aligner.app.server._warm_up", lambda app: None)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    form = {"source": "en", "target": "zh", "api_key": "key"}
    with TestClient(create_app()) as http:
        http.post("/libretranslate/translate_file", data=form, files={"file": ("a.md", MARKDOWN)})
        assert list(tmp_path.glob("*/translated.md"))
    assert not list(tmp_path.glob("*/translated.md"))


def test_brazilian_portuguese_is_pb(http):
    for lang, target in (("pt-BR", "O ônibus chegou."), ("pt-PT", "O autocarro chegou.")):
        memory.import_pairs("buses", [("The bus is here.", target)], source_lang="en", target_lang=lang)
    reply = http.post(
        "/libretranslate//translate", json={"q": "The bus is here.", "source": "en", "target": "pb"}
    )
    assert reply.json() == {"translatedText": "O ônibus chegou."}
    assert "pb" in [language["code"] for language in http.get("/libretranslate/languages").json()]


def test_an_entry_is_found_by_a_phrase_and_deleted(http):
    pairs = [("Open the relief valve slowly.", "缓慢打开泄压阀。"), ("Close the door.", "关门。")]
    memory.import_pairs("plant", pairs, source_lang="en", target_lang="zh")
    [match] = http.post("/memories/search", json={"text": "泄压阀", "concordance": True}).json()["matches"]
    entry = f"/memories/{match['memory']}/entries/{match['id']}"
    assert [http.delete(entry).status_code for _ in range(2)] == [204, 404]
    assert not memory.search(pairs[0][0]) and memory.search(pairs[1][0])
