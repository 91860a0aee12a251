"""Fixtures for all tests."""

import os
import secrets
import socket
import string
import sys
import time
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory

import httpx
import psutil
import pytest

_CHARACTERS = string.ascii_lowercase + string.digits + string.punctuation + "。，！？我你他她的是了不在有人一"


def _build_tiny_encoder(folder):
    import torch
    from sentence_transformers import SentenceTransformer
    from transformers import BertConfig, BertModel, BertTokenizer

    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *_CHARACTERS, *(f"##{c}" for c in _CHARACTERS)]
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        max_position_embeddings=128,
    )
    network = folder.with_name("network")
    BertModel(config).save_pretrained(network)
    vocabulary = {token: index for index, token in enumerate(tokens)}
    BertTokenizer(vocab=vocabulary, model_max_length=128).save_pretrained(network)
    SentenceTransformer(str(network), device="cpu").save(str(folder), create_model_card=False)


@pytest.fixture(scope="session", autouse=True)
def _never_the_users_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALIGNER_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a random two-layer BERT that reads character by character, with mean pooling."""
    folder = tmp_path_factory.mktemp("tiny") / "encoder"
    _build_tiny_encoder(folder)
    return folder


@pytest.fixture(scope="session")
def _tiny_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("tiny-cache")


@pytest.fixture
def use_tiny_encoder(tiny_encoder, _tiny_cache, tmp_path, monkeypatch):
    """Makes it the encoder of this process and its children. Its conversion is cached apart."""
    monkeypatch.setenv("ALIGNER_ENCODER", str(tiny_encoder))
    monkeypatch.setenv("ALIGNER_CACHE", str(_tiny_cache))
    monkeypatch.setenv("ALIGNER_HOME", str(tmp_path / "home"))


@pytest.fixture
def port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved


@pytest.fixture
def cluster(port, tmp_path_factory, monkeypatch):
    """A head node on loopback, with its address. It contacts nothing else."""
    pytest.importorskip("ray")
    home = tmp_path_factory.mktemp("ray")
    # Without this file Ray asks cloud metadata servers where it runs, even with usage statistics off.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_USAGE_STATS_REPORT_URL", "")  # or it would report that they are off
    # On any system, this makes Ray take loopback as its address, and not look for a route to a public one.
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
    number = port.getsockname()[1]
    port.close()
    with TemporaryDirectory() as short, (home / "log").open("w") as log:  # a socket's path must be short
        options = (
            f"start --head --block --node-ip-address=127.0.0.1 --port={number} --num-cpus=1 --num-gpus=0 "
            "--include-dashboard=false --disable-usage-stats --object-store-memory=80000000"
        )
        head = psutil.Popen(
            [sys.executable, "-m", "ray.scripts.scripts", *options.split(), f"--temp-dir={short}"],
            env=os.environ | {"HOME": str(home), "PYTHONUNBUFFERED": "1"},
            stdout=log,
            stderr=log,
        )
        try:
            while "Ray runtime started" not in (home / "log").read_text():
                assert head.poll() is None, (home / "log").read_text()
                time.sleep(0.1)
            yield head, f"127.0.0.1:{number}"
        finally:
            with suppress(psutil.Error):
                for process in [head, *head.children(recursive=True)]:
                    with suppress(psutil.Error):
                        process.kill()
            head.wait()


@pytest.fixture(scope="session")
def command():
    return [sys.executable, "-c", "from aligner.cli.main import main; main()"]


@pytest.fixture(scope="session")
def serving(command):
    """Runs `aligner serve` with these ALIGNER_* settings. Gives its process, and a client with its key."""

    @contextmanager
    def serving(**settings):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        variables = os.environ | {f"ALIGNER_{name.upper()}": str(value) for name, value in settings.items()}
        headers = {"X-API-Key": settings["api_keys"]} if "api_keys" in settings else {}
        process = psutil.Popen([*command, "serve", "--port", str(port)], env=variables)
        url = f"http://127.0.0.1:{port}"
        try:
            with httpx.Client(base_url=url, headers=headers, timeout=600, trust_env=False) as client:
                while process.poll() is None:
                    with suppress(httpx.TransportError):
                        client.get("/health")
                        break
                    time.sleep(0.1)
                yield process, client
        finally:
            with suppress(psutil.NoSuchProcess):
                process.kill()
            process.wait()

    return serving


@pytest.fixture
def run(tmp_path, monkeypatch):
    """The command line, in this process and in the test's folder. Errors are raised."""
    from typer.testing import CliRunner

    from aligner.cli.main import app

    monkeypatch.chdir(tmp_path)
    return lambda line, stdin=None: CliRunner().invoke(app, line.split(), stdin, catch_exceptions=False)
