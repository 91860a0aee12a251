"""Keys, and what keeps a server without any to its own user. TestClient opens no connection."""

import shutil

import pytest
from fastapi.testclient import TestClient

from aligner.errors import AlignerError, InputError
from aligner.runtime.settings import current_settings

DETECT = "/libretranslate/detect?q=你好"


def test_with_keys_every_route_but_the_public_ones_needs_one(app_with):
    client = TestClient(app_with(api_keys="first, second"))
    statuses = {
        (method, path): client.request(method, path).status_code
        for path, operations in client.get("/openapi.json").json()["paths"].items()
        for method in operations
    }
    assert statuses.pop(("get", "/health")) == statuses.pop(("get", "/libretranslate/health")) == 200
    assert statuses.pop(("get", "/libretranslate/download_file/{secret}")) == 404
    form = {"data": {"source": "en", "target": "de"}, "files": {"file": ("a.txt", "Hello.")}}
    statuses["post", "/libretranslate/translate_file"] = client.post(
        "/libretranslate/translate_file", **form
    ).status_code
    assert statuses.pop(("get", "/ready")) == 503
    assert {path: status for (_, path), status in statuses.items()} == {
        path: 403 if path.startswith("/libretranslate") else 401 for _, path in statuses
    }
    assert {client.get(path).status_code for path in ("/", "/docs", "/page/main.js")} == {200}
    assert client.get("/page/%2e%2e/keys.py").status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": "Bearer first"}, 200),
        ({"Authorization": "bearer second"}, 200),
        ({"X-API-Key": "second"}, 200),
        ({"Authorization": "Bearer firs"}, 401),
        ({"Authorization": "Bearer "}, 401),
        ({"X-API-Key": "fïrst".encode()}, 401),
        ({"X-API-Key": "first", "Host": "aligner.example", "Origin": "https://tool.example"}, 200),
    ],
)
def test_a_key_in_a_header(app_with, headers, status):
    reply = TestClient(app_with(api_keys="first,second")).get("/metrics", headers=headers)
    assert reply.status_code == status
    if status == 401:
        assert (reply.json()["code"], reply.headers["WWW-Authenticate"]) == ("unauthorized", "Bearer")


@pytest.mark.parametrize(
    ("keys", "path", "is_open"),
    [
        ("key", "/libretranslate//detect", True),
        ("", "/libretranslate/detect", False),
        ("key", "/translate", False),
    ],
)
def test_other_sites_may_call_only_libretranslate_and_only_with_a_key(app_with, keys, path, is_open):
    client = TestClient(
        app_with(api_keys=keys), "http://localhost", headers={"Origin": "http://other.example"}
    )
    asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type"}
    replies = [
        client.options(path, headers=asking),
        client.post(path, json={"q": "The house is small."}),
        *[client.post(path, json={"q": "The house is small.", "api_key": "key"})] * is_open,
    ]
    assert {"Access-Control-Allow-Origin" in reply.headers for reply in replies} == {is_open}
    assert [reply.status_code == 200 for reply in replies] == (
        [True, False, True] if is_open else [False] * 2
    )


def test_only_libretranslate_takes_a_key_as_a_parameter(app_with):
    client = TestClient(app_with(api_keys="first"))
    assert client.post(f"{DETECT}&api_key=first").status_code == 200
    assert list(client.post(f"{DETECT}&api_key=other").json()) == ["error"]
    assert client.get("/metrics?api_key=first").status_code == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "LOCALHOST:9000"}, 200),
        ({"Host": "Aligner.lan:8000"}, 200),
        ({"Origin": "http://127.0.0.1:8000"}, 200),
        ({"Origin": "https://behind-a-proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:3000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "other.example:8000", "Origin": "http://other.example:8000"}, 403),
        ({"Host": "localhost.other.example"}, 403),
    ],
)
def test_with_no_key_only_our_own_pages_may_call(app_with, headers, status):
    client = TestClient(app_with(allowed_hosts="aligner.lan"), "http://127.0.0.1:8000")
    assert client.post(DETECT, headers=headers).status_code == status


@pytest.mark.parametrize("ends", [{"base_url": "http://192.0.2.1"}, {"client": ("192.0.2.2", 4000)}])
def test_beyond_loopback_the_application_needs_a_key_or_the_opt_out(app_with, ends):
    reply = TestClient(app_with(), **ends).get("/jobs")
    assert reply.status_code == 403
    assert "ALIGNER_API_KEYS" in reply.json()["message"]
    client = TestClient(app_with(allow_no_key=True), **ends)
    assert client.get("/jobs").status_code == 200
    assert client.get("/jobs", headers={"Origin": "https://other.example"}).status_code == 403


def test_the_command_does_not_start_beyond_loopback_without_a_key(run, monkeypatch):
    started = []
    monkeypatch.setattr("uvicorn.run", lambda *_, host, **options: started.append(host))
    monkeypatch.setenv("ALIGNER_API_KEYS", " , ")
    with pytest.raises(InputError, match="ALIGNER_API_KEYS"):
        run("serve --host 0.0.0.0")
    run("serve --host localhost")
    monkeypatch.setenv("ALIGNER_API_KEYS", "first")
    run("serve --host 0.0.0.0")
    assert started == ["localhost", "0.0.0.0"]


@pytest.mark.parametrize("name", ["max_sentences", "device"])
def test_a_bad_setting_is_named(app_with, name):
    with pytest.raises(AlignerError, match=f"ALIGNER_{name.upper()}"):
        app_with(**{name: "many"})
        current_settings()


def test_no_page_but_swagger_ui_may_run_inline_scripts(app_with):
    client = TestClient(app_with())
    policy = client.get("/").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'self';")
    assert "frame-ancestors 'none'" in policy
    assert client.get("/jobs").headers["Cache-Control"] == "no-store"


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_in_a_browser_another_sites_form_starts_no_job(app_with, serve):
    from playwright.sync_api import sync_playwright

    client = serve(app_with())
    form = f"""<form method=post enctype=multipart/form-data action={client.base_url}/jobs>
        <input name=kind value=filter><input type=file name=files><button>Send</button></form>
        <a href={client.base_url}/health>Visit</a>"""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_content(form)
        page.set_input_files("[type=file]", {"name": "a.tsv", "mimeType": "text/plain", "buffer": b"a\tb\n"})
        with page.expect_navigation() as sent:
            page.click("button")
        assert sent.value.status == 403
        page.goto("about:blank")
        page.set_content(form)
        with page.expect_navigation() as visited:
            page.click("a")
        assert visited.value.status == 200
    assert client.get("/jobs").json() == {"jobs": []}
