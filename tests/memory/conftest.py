import pytest

from aligner.memory import import_pairs


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def store():
    def store(pairs, name="main", source="en", target="de"):
        pairs = pairs.items() if isinstance(pairs, dict) else pairs
        return import_pairs(name, pairs, source_lang=source, target_lang=target)

    return store
