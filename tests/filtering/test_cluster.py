import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import count, islice
from tempfile import TemporaryDirectory

import psutil
import pytest

from aligner.cluster import ClusterError, ordered_map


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


def busy_worker(head):
    for process in head.children(recursive=True):
        with suppress(psutil.Error):
            if "".join(process.cmdline()).startswith("ray::_work"):
                return process
    return None


def test_ray_gives_the_same_bytes_though_a_worker_dies(
    use_tiny_encoder, cluster, run, command, made_up_pairs, tsv, tmp_path
):
    head, address = cluster
    tsv(made_up_pairs(2100))
    line = "filter in.tsv --threshold 1.5 --all"
    plain = run(line).stdout_bytes
    with (
        (tmp_path / "out.tsv").open("wb") as stdout,
        subprocess.Popen([*command, *line.split(), "--ray", address], stdout=stdout) as process,
    ):
        while not (worker := busy_worker(head)):
            assert process.poll() is None
            time.sleep(0.05)
        worker.kill()
    assert process.returncode == 0
    assert (tmp_path / "out.tsv").read_bytes() == plain

    # In another process, so that Ray's threads and signal handlers stay out of this one.
    subprocess.run([sys.executable, "-c", ON_THE_CLUSTER, address], check=True)


ON_THE_CLUSTER = """
import itertools, sys
from aligner import InputError, hardware
from aligner.cluster import ordered_map

def work(number):
    if number == 3:
        raise InputError("three")
    return number, hardware.cores()

numbers, results = itertools.count(), []
try:
    results.extend(ordered_map(work, numbers, sys.argv[1]))
except InputError as error:
    assert str(error) == "three"
assert results == [(0, 1), (1, 1), (2, 1)]
assert next(numbers) < 10
"""


def test_in_process_it_is_lazy():
    assert list(islice(ordered_map(str, count()), 3)) == ["0", "1", "2"]


def test_an_address_that_does_not_answer(port):
    with pytest.raises(ClusterError, match=r"no Ray cluster answers at 127\.0\.0\.1"):
        list(ordered_map(str, [1], f"127.0.0.1:{port.getsockname()[1]}"))


def test_a_missing_extra(port, monkeypatch):
    port.listen()
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(ClusterError, match=r"pip install 'bitext-aligner\[ray\]'"):
        list(ordered_map(str, [1], f"127.0.0.1:{port.getsockname()[1]}"))
