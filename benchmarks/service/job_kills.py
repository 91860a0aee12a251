"""SIGKILL in mid-job: does each job end with the output of an undisturbed run?

Half the kills hit a server that runs its own jobs, and half a worker that runs apart from its server.
"""

import json
import os
import random
import socket
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psutil

from aligner.filtering.corpus import SHARD_SIZE
from benchmarks.common import data
from benchmarks.common.server import ALIGNER

Files = dict[str, str]
DOWNLOADS = {"align": {"format": "json"}, "filter": {"part": "all"}}


class Service:
    def __init__(self, stack: ExitStack, home: str, *, apart: bool) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self._stack = stack
        self._environment = os.environ | {"ALIGNER_HOME": home, "ALIGNER_WORKER": str(not apart)}
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=None)
        self._command = ["serve", "--port", str(port)]
        if apart:
            self._start()
            self._command = ["worker"]
        self._victim = self._start()

    def _start(self) -> psutil.Popen:
        process = psutil.Popen([ALIGNER, *self._command], env=self._environment, stderr=subprocess.DEVNULL)
        self._stack.callback(_stop, process)
        while True:
            with suppress(httpx.TransportError):
                self.http.get("/health")
                return process
            if process.poll() is not None:
                raise RuntimeError(f"aligner {self._command[0]} exited with status {process.returncode}")
            time.sleep(0.1)

    def kill_and_restart(self) -> None:
        children = self._victim.children(recursive=True)
        self._victim.kill()
        self._victim.wait()
        if not children:
            raise RuntimeError("the kill missed the job")
        for _ in range(200):
            if not any(map(_is_alive, children)):
                break
            time.sleep(0.05)
        else:
            raise RuntimeError("a job's process outlived its worker")
        self._victim = self._start()

    def submit(self, kind: str, files: Files) -> str:
        uploads = [("files", (name, text.encode())) for name, text in files.items()]
        return str(
            self.http.post("/jobs", data={"kind": kind}, files=uploads).raise_for_status().json()["id"]
        )

    def until(self, job_id: str, is_reached: Callable[[dict[str, Any]], object]) -> dict[str, Any]:
        while not is_reached(job := self.http.get(f"/jobs/{job_id}").json()):
            if job["status"] not in ("queued", "running"):
                raise RuntimeError(f"the job ended too early: {job}")
            time.sleep(0.1)
        return dict(job)

    def result(self, job_id: str) -> tuple[bytes, dict[str, Any]]:
        job = self.until(job_id, lambda job: job["status"] == "done")
        reply = self.http.get(f"/jobs/{job_id}/download", params=DOWNLOADS[job["kind"]])
        return reply.raise_for_status().content, job["summary"]


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def _stop(process: psutil.Popen) -> None:
    if process.poll() is None:
        process.terminate()
        process.wait()


@contextmanager
def service(*, apart: bool) -> Iterator[Service]:
    with TemporaryDirectory() as home, ExitStack() as stack:
        yield Service(stack, home, apart=apart)


def inputs(folder: Path) -> dict[str, Files]:
    """The corpus repeats its pairs, so that it fills three shards and yet is quick to score."""
    pairs, chance = data.ntrex(folder)["zh"], random.Random(0)
    rows = [row for shard in range(3) for row in chance.choices(pairs[shard * 40 :][:40], k=SHARD_SIZE)]
    return {
        "align": {f"{side}.txt": "\n\n".join(pair[side] for pair in pairs[:80]) for side in (0, 1)},
        "filter": {"corpus.jsonl": "".join(json.dumps({"source": s, "target": t}) + "\n" for s, t in rows)},
    }


def past(share: float) -> Callable[[dict[str, Any]], object]:
    return lambda job: (now := job["progress"]) and now["total"] and now["done"] >= share * now["total"]


def main() -> None:
    arguments = data.parser(__doc__)
    arguments.add_argument("--kills", type=int, default=10)
    given = arguments.parse_args()
    files, chance, kinds = inputs(given.data), random.Random(0), cycle(DOWNLOADS)
    expected: dict[str, bytes] = {}
    same = 0
    print("| Killed | Job | At | Verdicts reused | Same bytes |\n|---|---|---|---|---|")
    for victim, kills in (("worker", given.kills // 2), ("server", given.kills - given.kills // 2)):
        with service(apart=victim == "worker") as running:
            expected = expected or {k: running.result(running.submit(k, files[k]))[0] for k in DOWNLOADS}
            for _, kind in zip(range(kills), kinds, strict=False):
                job_id = running.submit(kind, files[kind])
                at = running.until(job_id, past(chance.uniform(0.05, 0.65)))["progress"]
                running.kill_and_restart()
                output, summary = running.result(job_id)
                same += output == expected[kind]
                moment, reused = f"{at['stage']} {at['done']}/{at['total']}", summary.get("resumed", "")
                print(f"| {victim} | {kind} | {moment} | {reused} | {output == expected[kind]} |")
    print(f"\n{same} of {given.kills} killed jobs ended with the output of an undisturbed run.")
    raise SystemExit(same != given.kills)


if __name__ == "__main__":
    main()
