"""The real server and the real command, as a benchmark's subprocesses."""

import json
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any
from urllib.request import ProxyHandler, Request, build_opener

ALIGNER = str(Path(sys.executable).with_name("aligner"))

Post = Callable[[str, dict[str, Any]], Any]

_open = build_opener(ProxyHandler({})).open  # loopback is never behind a proxy


@contextmanager
def running_server(start_seconds: float = 900) -> Iterator[Post]:
    """Run `aligner serve`, and give `post(path, body)`, which returns the reply."""
    with server_process(start_seconds) as (_, port):
        yield partial(post, port)


@contextmanager
def server_process(start_seconds: float = 900, log: IO[bytes] | None = None) -> Iterator[tuple[int, int]]:
    """Run `aligner serve` on a free loopback port until it is ready, and give its process id and port."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [ALIGNER, "serve", "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log) as server:
        try:
            _wait_until_ready(server, f"http://127.0.0.1:{port}", time.monotonic() + start_seconds)
            yield server.pid, port
        finally:
            server.terminate()


def _wait_until_ready(server: subprocess.Popen[bytes], url: str, deadline: float) -> None:
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), _open(f"{url}/ready", timeout=5):
            return
        time.sleep(0.25)
    raise RuntimeError(f"the server did not become ready (exit status {server.returncode})")


def post(port: int, path: str, body: dict[str, Any]) -> Any:
    url = f"http://127.0.0.1:{port}{path}"
    request = Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with _open(request) as reply:
        return json.load(reply)
