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
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

ALIGNER = str(Path(sys.executable).with_name("aligner"))

Post = Callable[[str, dict[str, Any]], Any]

_open = build_opener(ProxyHandler({})).open  # loopback is never behind a proxy


@contextmanager
def running_server(start_seconds: float = 900) -> Iterator[Post]:
    """Run `aligner serve` on a free loopback port, and give `post(path, body)`, which returns the reply."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen([ALIGNER, "serve", "--port", str(port)], stdout=subprocess.DEVNULL) as server:
        try:
            _wait_until_healthy(server, url, time.monotonic() + start_seconds)
            yield partial(_post, url)
        finally:
            server.terminate()


def _wait_until_healthy(server: subprocess.Popen[bytes], url: str, deadline: float) -> None:
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), _open(f"{url}/health", timeout=5):
            return
        time.sleep(0.1)
    raise RuntimeError(f"the server did not become healthy (exit status {server.returncode})")


def _post(url: str, path: str, body: dict[str, Any]) -> Any:
    request = Request(url + path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with _open(request) as reply:
        return json.load(reply)
