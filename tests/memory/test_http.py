"""Through one real server, with a key, on loopback."""

import time
from unittest.mock import ANY
from urllib.error import HTTPError

import pytest
from deep_translator import LibreTranslator
from deep_translator.exceptions import AuthorizationException
from libretranslatepy import LibreTranslateAPI

from aligner.translation.models import registry

KEY = "a-key-for-these-tests"
HOUSE, HAUS = "The house is small.", "Das Haus ist klein."
TMX = """<tmx version="1.4"><header srclang="en-GB"/><body><tu>
<tuv xml:lang="en-GB"><seg>Mind the gap.</seg></tuv>
<tuv xml:lang="it-IT"><seg>Attenzione al vuoto.</seg></tuv></tu></body></tmx>"""


@pytest.fixture(scope="module")
def server(serving, tiny_encoder, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with serving(home=home, encoder=tiny_encoder, api_keys=KEY) as (_, client):
        yield client, home


@pytest.fixture
def client(server, home, monkeypatch):
    client, servers_home = server
    monkeypatch.setenv("ALIGNER_HOME", str(servers_home))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    registry.promote("t5-small")
    yield client
    for name in {each["name"] for each in client.get("/memories").json()["memories"]}:
        client.delete(f"/memories/{name}")


@pytest.fixture
def url(client):
    return f"{str(client.base_url).rstrip('/')}/libretranslate/"


def libre(client, **body):
    return client.post("/libretranslate/translate", json={"source": "en", "target": "de"} | body)


def test_a_memorys_life(client):
    imported = client.post("/memories/地铁/files", files={"files": ("a.tmx", TMX)}).json()
    assert (imported["added"], imported["target_lang"]) == (1, "it-IT")
    pairs = [{"source": "Uscita", "target": "Way out"}]
    client.post("/memories/地铁/pairs", json={"pairs": pairs, "source_lang": "it", "target_lang": "en"})
    assert client.get("/memories").json() == {
        "memories": [{"name": "地铁", "source_lang": "en", "target_lang": "it", "segments": 2}]
    }
    match = {"source": "Way out", "target": "Uscita", "score": 1, "memory": "地铁", "id": ANY}
    assert client.post("/memories/search", json={"text": "Way out"}).json() == {"matches": [match]}
    reply = client.post("/translate", json={"text": "Way out", "target_lang": "it"}).json()
    assert reply["segments"] == [
        {
            "index": 0,
            "source": "Way out",
            "translation": "Uscita",
            "origin": "memory",
            "matches": [match],
            "missing_terms": [],
        }
    ]
    assert "<seg>Uscita</seg>" in client.get("/memories/地铁/download").text
    assert [client.delete("/memories/地铁").status_code for _ in range(2)] == [204, 404]
    assert client.get("/memories/地铁/download").status_code == 404


def test_a_broken_upload_imports_nothing(client):
    reply = client.post("/memories/a/files", files={"files": ("a.tmx", TMX[:-9])})
    assert (reply.status_code, reply.json()["code"]) == (422, "invalid_input")
    assert client.get("/memories").json() == {"memories": []}


def test_a_finished_job_is_imported(client, run):
    files = {"files": ("a.tsv", "en\tde\nThe dog barks.\tDer Hund bellt.\n")}
    job = client.post(
        "/jobs", data={"kind": "filter", "options": '{"threshold": 0, "rules": false}'}, files=files
    ).json()
    while job["status"] in ("queued", "running"):
        time.sleep(0.1)
        job = client.get(f"/jobs/{job['id']}").json()
    assert client.post("/memories/a/job", json={"job": job["id"]}).json()["added"] == 1
    assert "1 there already" in run(f"memory import a --job {job['id']}").stderr
    assert client.post("/memories/a/job", json={"job": "0" * 32}).status_code == 404


def test_the_server_sees_another_processs_import_at_once(client, store):
    assert libre(client, q=HOUSE).json() == {"translatedText": HAUS}
    store([(HOUSE, "Klein."), (HOUSE, "Winzig.")])
    assert libre(client, q=HOUSE, alternatives=3).json() == {
        "translatedText": "Winzig.",
        "alternatives": ["Klein."],
    }


@pytest.mark.parametrize("glossary", [{"house": "villa"}, [{"source": "house", "target": "villa"}]])
def test_a_glossary(client, glossary):
    reply = client.post("/translate", json={"text": HOUSE, "target_lang": "fr", "glossary": glossary})
    assert reply.json()["translation"] == "La villa est petite."


def test_libretranslatepy(url):
    api = LibreTranslateAPI(url, KEY)
    assert api.url == url  # its default is a public host
    assert api.translate(HOUSE, "en", "de") == api.translate(HOUSE, "auto", "de") == HAUS
    [found] = api.detect("Das Haus ist klein, und der Garten ist groß.")
    assert (found["language"], 50 < found["confidence"] <= 100) == ("de", True)
    listed = {each["code"]: each for each in api.languages()}
    assert listed["de"]["name"] == "German"
    assert {"de", "zh", "zh-Hans", "zt"} <= set(listed["en"]["targets"]) <= set(listed)
    with pytest.raises(HTTPError, match="403"):
        LibreTranslateAPI(url, "wrong").languages()


def test_deep_translator(url):
    good, bad = (LibreTranslator("en", "de", api_key=key, custom_url=url) for key in (KEY, "wrong"))
    assert good._base_url == bad._base_url == url  # its default is a public host
    assert good.translate_batch([HOUSE, "Hello"]) == [HAUS, "Hallo"]
    with pytest.raises(AuthorizationException):
        bad.translate(HOUSE)


def test_replies_have_the_shape_of_the_question(client):
    reply = libre(client, q=[HOUSE, ""], source="auto", api_key="", format=None).json()
    assert reply["translatedText"] == [HAUS, ""]
    assert [each["language"] for each in reply["detectedLanguage"]] == ["en", "en"]
    assert libre(client, q=HAUS, source="auto").json()["translatedText"] == HAUS
    assert libre(client, q=[]).json() == {"translatedText": []}


@pytest.mark.parametrize(("code", "expected"), [("zh", "门"), ("zh-CN", "门"), ("zt", "門"), ("zh-TW", "門")])
def test_chinese_codes(client, store, code, expected):
    store({"Door": "门"}, target="zh"), store({"Door": "門"}, target="zh-Hant")
    assert libre(client, q="Door", target=code).json() == {"translatedText": expected}


def test_html_keeps_its_markup(client, store):
    store({"R&D": "F&E <neu>"})
    link = '<a href="/x?a=1&amp;b=2">'
    page = f'<h1 class="a b">R&amp;D</h1>\n<p>{HOUSE}</p><p>We found {link}a house</a> today.</p>'
    translated = libre(client, q=page, format="html").json()["translatedText"]
    assert translated.startswith(f'<h1 class="a b">F&amp;E &lt;neu&gt;</h1>\n<p>{HAUS}</p><p>Wir ')
    assert "Haus" in translated.partition(link)[2].partition("</a>")[0]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ('{"source": "en", "target": "de"}', 400, "q"),
        ('{"q": 1, "source": "en", "target": "de"}', 400, "q"),
        ('{"q": "a", "source": "en", "target": "de", "format": "pdf"}', 400, "format"),
        ('{"q": "a", "source": "en", "target": "??"}', 400, "language code"),
        ('{"q": "a", "source": "en", "target": "ko"}', 400, "No model"),
        ('{"q": "Stop. Go on.", "source": "en", "target": "it"}', 500, "No model"),
        ("[1", 400, "JSON"),
    ],
)
def test_errors(client, store, body, status, cause):
    store({"Stop.": "Alt."}, target="it")
    reply = client.post(
        "/libretranslate/translate", content=body, headers={"Content-Type": "application/json"}
    )
    assert (reply.status_code, list(reply.json())) == (status, ["error"])
    assert cause in reply.json()["error"]
