"""The real command, on a real port."""

import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import psutil
import pytest

KEY = "open-sesame"


@pytest.fixture
def server(command, port, monkeypatch):
    monkeypatch.setenv("ALIGNER_API_KEYS", KEY)
    number = port.getsockname()[1]
    port.close()
    with (
        subprocess.Popen([*command, "serve", "--port", str(number)]) as process,
        httpx.Client(
            base_url=f"http://127.0.0.1:{number}", timeout=600, trust_env=False, headers={"X-API-Key": KEY}
        ) as client,
    ):
        try:
            while process.poll() is None:
                with suppress(httpx.TransportError):
                    client.get("/health")
                    break
                time.sleep(0.1)
            yield psutil.Process(process.pid), client
        finally:
            process.kill()


def test_it_listens_on_loopback_and_answers_while_busy(server):
    process, client = server
    assert {each.laddr.ip for each in process.net_connections() if each.status == "LISTEN"} == {"127.0.0.1"}
    pairs = [
        {"source": f"Room {n} is on the left of the stairs.", "target": f"{n}号房间在楼梯左边。"}
        for n in range(300)
    ]
    answered_meanwhile = 0
    with ThreadPoolExecutor() as pool:
        work = pool.submit(client.post, "/filter", json={"pairs": pairs})
        while not work.done():
            answered_meanwhile += client.get("/health").json()["status"] == "ok" and not work.done()
            time.sleep(0.05)
    assert work.result().json()["stats"]["total"] == 300
    assert answered_meanwhile > 3


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_swagger_ui_runs_the_align_example_with_a_key_and_local_assets(server):
    from playwright.sync_api import expect, sync_playwright

    origin, requested = str(server[1].base_url), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{origin}/docs")
        page.get_by_role("button", name="Authorize", exact=True).click(timeout=60_000)
        page.locator(".auth-container input").first.fill(KEY)
        page.get_by_role("button", name="Apply credentials").first.click()
        page.get_by_role("button", name="Close").first.click()
        page.get_by_text("Align two documents").click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        reply = page.locator(".live-responses-table")
        expect(reply).to_contain_text('"target": "渡轮七点出发。"', timeout=600_000)
        expect(reply.locator("tbody .response-col_status")).to_have_text("200")
    assert all(url.startswith((origin, "data:", "blob:")) for url in requested)
