"""Admission, over real connections. The work stands in for the filter's, and ends when a test lets it."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from types import SimpleNamespace

import pytest
from prometheus_client import REGISTRY

from aligner.errors import ModelUnavailableError


@pytest.fixture
def work(monkeypatch):
    work = SimpleNamespace(begun=[], ended=[], may_end=Event())

    def filter_pairs(pairs, criteria, progress, **options):
        work.begun.append(name := pairs[0].source)
        try:
            while name != "quick" and not work.may_end.wait(0.02):
                progress("Scoring", 0, 1)
            return {}
        finally:
            work.ended.append(name)

    monkeypatch.setattr("aligner.app.routes.pairs.filter_pairs", filter_pairs)
    yield work
    work.may_end.set()


def body(name, pairs):
    return {"pairs": [{"source": name, "target": "b"}] * pairs}


def admitted(lane):
    return REGISTRY.get_sample_value("aligner_admitted_requests", {"lane": lane})


def calling(client, name):
    """A connection with a large request on it."""
    content = json.dumps(body(name, 600))
    connection = socket.create_connection((client.base_url.host, client.base_url.port))
    headers = f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(content)}"
    connection.sendall(f"POST /filter HTTP/1.1\r\n{headers}\r\n\r\n{content}".encode())
    return connection


def test_a_full_queue_refuses_its_own_size_only(app_with, serve, work, wait_until):
    client = serve(app_with(queue_depth=1))
    with ThreadPoolExecutor(4) as pool:
        try:
            large = [pool.submit(client.post, "/filter", json=body("slow", 600)) for _ in range(4)]
            wait_until(lambda: admitted("large") == 4 and len(work.begun) == 2)
            refused = client.post("/filter", json=body("quick", 600))
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "30")
            assert refused.json()["code"] == "too_many_requests"
            for pairs in (1, 100):
                assert client.post("/filter", json=body("quick", pairs)).status_code == 200
        finally:
            work.may_end.set()
    assert [reply.result().status_code for reply in large] == [200] * 4
    assert client.post("/filter", json=body("quick", 600)).status_code == 200


def test_many_small_requests_run_at_once_and_hold_up_no_other_route(app_with, serve, work, wait_until):
    client = serve(app_with())
    with ThreadPoolExecutor(64) as pool:
        try:
            for _ in range(64):
                pool.submit(client.post, "/filter", json=body("slow", 1))
            wait_until(lambda: len(work.begun) == 64)
            assert [client.get(path).status_code for path in ("/health", "/jobs")] == [200, 200]
        finally:
            work.may_end.set()


def test_imports_that_wait_hold_up_no_other_work(app_with, serve, work, wait_until, monkeypatch):
    def import_pairs(*arguments, **options):
        work.may_end.wait()
        raise ModelUnavailableError("ended")

    monkeypatch.setattr("aligner.memory.import_pairs", import_pairs)
    client = serve(app_with())
    with ThreadPoolExecutor(12) as pool:
        try:
            for _ in range(12):
                pool.submit(client.post, "/memories/house/pairs", json=body("slow", 1))
            wait_until(lambda: admitted("import") == 12)
            for pairs in (1, 100, 600):
                assert client.post("/filter", json=body("quick", pairs)).status_code == 200
        finally:
            work.may_end.set()


def test_work_stops_or_never_begins_once_its_caller_has_gone(app_with, serve, work, wait_until):
    client = serve(app_with())
    with calling(client, "running"), calling(client, "running"):
        wait_until(lambda: len(work.begun) == 2)
        with calling(client, "waiting"):
            wait_until(lambda: admitted("large") == 3)
        wait_until(lambda: admitted("large") == 2)
        assert work.ended == []
    wait_until(lambda: admitted("large") == 0)
    assert work.begun == work.ended == ["running", "running"]


def test_it_is_alive_at_once_and_ready_when_the_encoder_has_loaded(app_with, serve, monkeypatch, wait_until):
    is_there = Event()

    def align(**example):
        if not is_there.is_set():
            raise ModelUnavailableError("no network")

    monkeypatch.setattr("aligner.app.server.align", align)
    monkeypatch.setattr("aligner.app.server._RETRY_SECONDS", 0.01)
    client = serve(app_with(), lifespan="on")
    assert client.get("/health").status_code == 200
    assert client.get("/ready").json()["code"] == "not_ready"
    is_there.set()
    wait_until(lambda: client.get("/ready").status_code == 200)
