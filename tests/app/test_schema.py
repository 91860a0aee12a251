"""Schemathesis, over every route."""

import subprocess
import sys
from pathlib import Path

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_request_fails_the_server_or_gets_a_reply_outside_the_schema(
    app_with, serve, use_tiny_encoder, wait_until, monkeypatch, tmp_path
):
    monkeypatch.setattr(
        "aligner.translation.models.registry.catalog", dict
    )  # or a request could start a download
    client = serve(app_with(worker=False), lifespan="on")
    wait_until(lambda: client.get("/ready").status_code == 200)
    options = f"--checks {CHECKS} --phases examples,fuzzing --max-examples 10 --seed 1 --no-shrink"
    run = subprocess.run(
        [
            Path(sys.executable).with_name("schemathesis"),
            "run",
            f"{client.base_url}/openapi.json",
            *options.split(),
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
