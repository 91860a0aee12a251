import subprocess
import sys
import time
from contextlib import suppress
from itertools import count, islice

import psutil
import pytest

from aligner.runtime.cluster import ClusterError, ordered_map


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
from aligner import InputError
from aligner.runtime import hardware
from aligner.runtime.cluster import ordered_map

def work(number):
    if number == 3:
        raise InputError("three")
    return number, hardware.cores()

numbers, results = itertools.count(), []
try:
    results.extend(result for _, result in ordered_map(work, numbers, int, sys.argv[1]))
except InputError as error:
    assert str(error) == "three"
assert results == [(0, 1), (1, 1), (2, 1)]
assert next(numbers) < 10
"""


def test_in_process_it_is_lazy():
    assert list(islice(ordered_map(str, count(), abs), 2)) == [(0, "0"), (1, "1")]


def test_an_address_that_does_not_answer(port):
    with pytest.raises(ClusterError, match=r"no Ray cluster answers at 127\.0\.0\.1"):
        list(ordered_map(str, [1], abs, f"127.0.0.1:{port.getsockname()[1]}"))


def test_a_missing_extra(port, monkeypatch):
    port.listen()
    monkeypatch.setitem(sys.modules, "ray", None)
    with pytest.raises(ClusterError, match="pip install ray"):
        list(ordered_map(str, [1], abs, f"127.0.0.1:{port.getsockname()[1]}"))
