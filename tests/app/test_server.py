"""The real command, on a real port."""

import shutil
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

KEY = "open-sesame"


@pytest.fixture(scope="module")
def server(serving):
    with serving(api_keys=KEY) as running:
        yield running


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
