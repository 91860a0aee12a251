import logging

from fastapi.testclient import TestClient
from prometheus_client.parser import text_string_to_metric_families


def test_logs_hold_no_text_and_no_key(app_with, serve, caplog, monkeypatch, wait_until):
    def fail(pairs, criteria, **options):
        try:
            {}[pairs[0].source]
        except KeyError as error:
            raise RuntimeError(pairs[0].target) from error

    monkeypatch.setattr("aligner.app.routes.pairs.filter_pairs", fail)
    caplog.set_level(logging.INFO, "uvicorn")
    client = serve(app_with(api_keys="secret-key"))
    caplog.set_level(logging.INFO, "uvicorn.access")  # as uvicorn.run(create_app()) does afterwards
    client.headers["X-API-Key"] = "secret-key"
    assert client.post("/libretranslate/detect?q=secret-words&api_key=secret-key").status_code == 200
    assert client.get("/memories/secret-name/download").status_code == 404
    assert client.get("/secret-path").status_code == 404
    failed = client.post("/filter", json={"pairs": [{"source": "secret-a", "target": "secret-b"}]})
    assert (failed.status_code, failed.json()["code"]) == (500, "internal_error")
    wait_until(lambda: "RuntimeError" in caplog.text)
    assert "secret" not in caplog.text + failed.text
    for expected in ("GET /memories/{name}/download 404", "POST /filter 500", "KeyError", "in fail"):
        assert expected in caplog.text


def test_metrics_count_by_route_and_not_by_path(app_with):
    client = TestClient(app_with())

    def counts():
        families = text_string_to_metric_families(client.get("/metrics").text)
        return {
            (each.labels["method"], each.labels["route"]): each.value
            for family in families
            for each in family.samples
            if each.name == "aligner_requests_total" and each.labels["status"] == "404"
        }

    before = counts()
    for number in range(3):
        client.get(f"/jobs/{number}")
        client.request(f"ODD{number}", f"/nothing/{number}")
    added = {key: count - before.get(key, 0) for key, count in counts().items() if count != before.get(key)}
    assert added == {("GET", "/jobs/{id}"): 3, ("other", "other"): 3}
