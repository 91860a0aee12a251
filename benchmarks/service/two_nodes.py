"""Jobs on two Ray nodes: do they give one machine's bytes, also when a node is killed in mid-run?

Run it as root, with iproute2. Each node has a network namespace, and the one link between the two is all
the network that they have. The server runs beside the head node.
"""

import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psutil

from aligner.filtering.corpus import SHARD_SIZE
from benchmarks.common import data
from benchmarks.common.server import server_process

HEAD, OTHER, PORT = "192.0.2.1", "192.0.2.2", 6379  # addresses that are reserved for documentation
EXAMPLES = Path(__file__).parents[2] / "examples"
DOWNLOADS = {"filter": {"part": "all"}, "align": {"format": "json"}}


@contextmanager
def linked_namespaces() -> Iterator[list[str]]:
    def ip(line: str) -> None:
        subprocess.run(["ip", *line.split()], check=True)

    names = [f"aligner-{os.getpid()}-{node}" for node in ("head", "other")]
    with ExitStack() as stack:
        for name in names:
            ip(f"netns add {name}")
            stack.callback(ip, f"netns delete {name}")
        ip(f"-n {names[0]} link add link0 type veth peer name link0 netns {names[1]}")
        for name, address in zip(names, (HEAD, OTHER), strict=True):
            ip(f"-n {name} address add {address}/30 dev link0")
            ip(f"-n {name} link set link0 up")
            ip(f"-n {name} link set lo up")
        yield names


@contextmanager
def ray_node(namespace: str, options: str) -> Iterator[psutil.Popen]:
    with TemporaryDirectory() as home, Path(home, "log").open("w") as log:
        # Without this file Ray asks cloud metadata servers where it runs, even with usage statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        options += " --block --num-cpus=1 --num-gpus=0 --disable-usage-stats --object-store-memory=80000000"
        command = f"ip netns exec {namespace} {sys.executable} -m ray.scripts.scripts start {options}"
        own = {"HOME": home, "ALIGNER_HOME": home, "PYTHONUNBUFFERED": "1"}
        node = psutil.Popen(command.split(), env=os.environ | own, stdout=log, stderr=log)
        try:
            while "Ray runtime started" not in (said := Path(log.name).read_text()):
                if node.poll() is not None:
                    raise RuntimeError(said)
                time.sleep(0.2)
            yield node
        finally:
            kill(node)


def kill(node: psutil.Popen) -> None:
    with suppress(psutil.Error):
        for process in [node, *node.children(recursive=True)]:
            with suppress(psutil.Error):
                process.kill()
    node.wait()


def is_working(node: psutil.Popen) -> bool:
    with suppress(psutil.Error):
        return any("ray::_work" in "".join(each.cmdline()) for each in node.children(recursive=True))
    return False


@contextmanager
def service(**variables: str) -> Iterator[httpx.Client]:
    with TemporaryDirectory() as home:
        os.environ.update(variables, ALIGNER_HOME=home)
        with server_process(log=subprocess.DEVNULL) as (_, port):
            yield httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=None)


def result(http: httpx.Client, kind: str, files: dict[str, str], watch: Callable[[Any], None] = str) -> bytes:
    form = {"kind": kind, "options": json.dumps({"source_lang": "en", "target_lang": "zh"})}
    job = http.post("/jobs", data=form, files=[("files", file) for file in files.items()]).json()
    while job["status"] in ("queued", "running"):
        watch(job)
        time.sleep(0.2)
        job = http.get(f"/jobs/{job['id']}").json()
    if job["status"] != "done":
        raise RuntimeError(job["error"])
    return http.get(f"/jobs/{job['id']}/download", params=DOWNLOADS[kind]).content


def compare(corpus: dict[str, str], namespaces: list[str]) -> Iterator[tuple[str, bool]]:
    documents = {path.name: path.read_text() for path in sorted(EXAMPLES.glob("*.txt"))}
    with service() as http:
        filtered, aligned = result(http, "filter", corpus), result(http, "align", documents)
    with (
        TemporaryDirectory() as short,  # a socket's path must be short
        ray_node(
            namespaces[0],
            f"--head --node-ip-address={HEAD} --port={PORT} --include-dashboard=false --temp-dir={short}",
        ) as head,
        ray_node(namespaces[1], f"--address={HEAD}:{PORT} --node-ip-address={OTHER}") as other,
        service(ALIGNER_RAY_ADDRESS=f"{HEAD}:{PORT}") as http,
    ):
        worked: set[int] = set()

        def note_who_works(job: Any) -> None:
            worked.update(node.pid for node in (head, other) if is_working(node))

        def kill_in_mid_run(job: Any) -> None:
            progress = job["progress"] or {}
            if progress.get("stage") == "Filtering" and other.poll() is None and is_working(other):
                print(f"The second node is killed after {progress['done']} of {progress['total']} pairs.")
                kill(other)

        yield "filter: the same bytes", result(http, "filter", corpus, note_who_works) == filtered
        yield "filter: both nodes worked", len(worked) == 2
        yield "align: the same bytes", result(http, "align", documents) == aligned
        yield "a node killed: the same bytes", result(http, "filter", corpus, kill_in_mid_run) == filtered
        yield "a node killed: it was at work", other.poll() is not None


def main() -> None:
    parser = data.parser(__doc__)
    parser.add_argument("--shards", type=int, default=4)
    parser.add_argument("--namespaces", nargs=2, help="set by the script, when it runs itself in the first")
    arguments = parser.parse_args()
    if not arguments.namespaces:
        with linked_namespaces() as names:
            again = [sys.executable, "-m", __spec__.name, *sys.argv[1:], "--namespaces", *names]
            sys.exit(subprocess.run(["ip", "netns", "exec", names[0], *again]).returncode)

    from huggingface_hub.constants import HF_HOME

    from aligner.runtime.settings import current_settings

    # Each node has a home folder of its own, and no way to download a model.
    os.environ.update(ALIGNER_CACHE=str(current_settings().cache), HF_HOME=HF_HOME, HF_HUB_OFFLINE="1")
    os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_USAGE_STATS_REPORT_URL="")
    os.environ.update(RAY_AUTH_MODE="token", RAY_AUTH_TOKEN=secrets.token_hex())
    pairs = data.corpus(arguments.data / "parallel/tatoeba-zh/train.tsv")[: arguments.shards * SHARD_SIZE]
    corpus = {"corpus.jsonl": "".join(json.dumps({"source": a, "target": b}) + "\n" for a, b in pairs)}
    checks = []
    for name, holds in compare(corpus, arguments.namespaces):
        print(f"{name}: {'yes' if holds else 'NO'}", flush=True)
        checks.append(holds)
    sys.exit(not all(checks))


if __name__ == "__main__":
    main()
