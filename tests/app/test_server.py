"""The real command, on a real port."""

import os
import shutil
import signal
import socket
import subprocess
import sys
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


# A request that never ends, in a thread as real ones are.
_ENDLESS = """
import threading
from aligner.app import server
from aligner.cli.main import main

def create_app(create=server.create_app):
    app = create()
    app.get("/endless")(lambda: print("begun", flush=True) or threading.Event().wait())
    return app

server.create_app, server._warm_up = create_app, lambda ready: None
main()
"""


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_in_mid_upload_and_in_mid_request(stop, port):
    address = port.getsockname()
    port.close()
    with subprocess.Popen(
        [sys.executable, "-c", _ENDLESS, "serve", "--port", str(address[1])],
        env=os.environ | {"ALIGNER_GRACE_SECONDS": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        try:
            assert any(b"running on" in line for line in process.stdout)
            with socket.create_connection(address) as upload, socket.create_connection(address) as request:
                upload.sendall(b"POST /filter HTTP/1.1\r\nHost: localhost\r\nContent-Length: 500\r\n\r\n{")
                request.sendall(b"GET /endless HTTP/1.1\r\nHost: localhost\r\n\r\n")
                assert any(b"begun" in line for line in process.stdout)
                process.send_signal(stop)
                assert process.wait(120) == 0
        finally:
            process.kill()
