"""What a user of the released version has on disk. make_home.py says what is in it."""

import json
import tarfile
from pathlib import Path

import pytest


@pytest.fixture
def released(tmp_path, monkeypatch):
    """Unpacks it into the test's folder, and gives what the released version answered."""
    with tarfile.open(Path(__file__).with_name("home.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="tar")
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("expected.json").read_text("utf-8"))
