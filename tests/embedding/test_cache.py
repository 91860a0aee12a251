import errno
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from aligner.app.server import create_app
from fastapi.testclient import TestClient

from aligner import AlignerError, ModelUnavailableError
from aligner.embedding import loading
from aligner.embedding.layout import CACHE_KIND
from aligner.embedding.store import EmbeddingStore
from aligner.runtime.kernels import kernel
from aligner.runtime.model_cache import build_once, cache_folder
from aligner.scoring.fitted.storage import shipped
from aligner.text.languages import identifier

DAMAGES = {
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 2),
    "emptied": lambda path: os.truncate(path, 0),
    "deleted": lambda path: path.unlink(),
}


@pytest.fixture
def converted(use_tiny_encoder, tmp_path, monkeypatch):
    """A copy of the tiny encoder's folder, in a cache from which nothing has been loaded."""
    name = loading.load_encoder().name
    original = cache_folder(CACHE_KIND, name)
    monkeypatch.setenv("ALIGNER_CACHE", str(tmp_path))
    return shutil.copytree(original, cache_folder(CACHE_KIND, name))


def test_converting_brings_no_torch_into_the_caller(converted):
    script = (
        "import logging, sys; from aligner.embedding.loading import first_layers, load_encoder\n"
        "logging.basicConfig(stream=sys.stdout, format='%(message).19s', level=logging.INFO)\n"
        "print(len(dict(first_layers(load_encoder(), 1).embed(['a b']))[0].tokens), 'torch' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert output.splitlines() == ["Preparing the first", "2 False"]


def assert_each_file_is_missed(folder, damage, load):
    files = [path for path in folder.rglob("*") if path.is_file() and path.name != "sizes.json"]
    assert len(files) >= 6
    for path in files:
        whole = path.read_bytes()
        DAMAGES[damage](path)
        with pytest.raises(ModelUnavailableError, match=f"^{folder} .*{path.name}.*Delete that folder.*$"):
            load()
        path.write_bytes(whole)
    load()


@pytest.mark.parametrize("damage", DAMAGES)
def test_each_damaged_file_of_an_encoder_is_named(damage, converted):
    assert_each_file_is_missed(converted, damage, loading.load_encoder)


def test_each_damaged_table_of_the_identifier_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIGNER_CACHE", str(tmp_path))
    load = identifier._model.__wrapped__
    load()
    assert_each_file_is_missed(next(tmp_path.glob("languages-*/*/")), "truncated", load)


@pytest.mark.parametrize("name", ["vocab.txt", "int8/model.bin", "arrays.npz"])
def test_damage_is_named_over_http_even_where_no_sizes_were_noted(name, converted):
    (converted / "sizes.json").unlink()
    DAMAGES["emptied"](converted / name)
    reply = TestClient(create_app(), base_url="http://localhost").post(
        "/filter", json={"pairs": [{"source": "a b", "target": "我的"}]}
    )
    assert (reply.status_code, reply.json()["code"]) == (503, "model_unavailable")
    assert str(converted) in reply.json()["message"]


@pytest.mark.parametrize(
    ("error", "free"), [(OSError(errno.ENOSPC, "No space"), 10**9), (Exception("os error 28"), 0)]
)
def test_a_full_cache_is_named_and_keeps_no_part(error, free, tmp_path, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=free))
    with pytest.raises(AlignerError, match=f"{tmp_path} is full.*ALIGNER_CACHE"):
        build_once(tmp_path / "model", Mock(side_effect=error))
    assert not list(tmp_path.glob("*/"))


def test_a_cache_that_cannot_be_written_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelUnavailableError, match=f"{tmp_path}.*ALIGNER_CACHE"):
        build_once(tmp_path / "file" / "kind" / "model", Mock())


def test_a_full_temporary_folder_is_named(use_tiny_encoder, monkeypatch):
    full = Mock(side_effect=OSError(errno.ENOSPC, "No space"))
    monkeypatch.setattr(
        "aligner.embedding.store.SpooledTemporaryFile", lambda _: Mock(write=full, close=full)
    )
    with (
        pytest.raises(AlignerError, match=r"is full.*TMPDIR"),
        EmbeddingStore(loading.load_encoder()) as store,
    ):
        store.add(["a b"])


def test_a_kernel_runs_with_no_folder_to_keep_it_in(monkeypatch):
    monkeypatch.setattr(
        "numba.core.caching._CacheLocator.ensure_cache_path", Mock(side_effect=PermissionError)
    )
    assert kernel(lambda number: number + 1)(1) == 2


def test_pulling_prepares_all_that_works_offline(run, monkeypatch):
    built = []
    monkeypatch.setattr(loading, "loaded", lambda key, load, *_: load())
    monkeypatch.setattr(loading, "build_once", lambda folder, build: built.append(build_once(folder, build)))
    monkeypatch.setattr(identifier, "prepare", Mock())
    monkeypatch.setattr("aligner.alignment.align.align", Mock())
    run("models pull")
    depths = {folder.name.rpartition("-layers")[2] for folder in built if "-layers" in folder.name}
    assert depths == {str(shipped(name).depth) for name in ("alignment", "fast_filter")}
    assert identifier.prepare.called
