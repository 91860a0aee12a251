"""The server under load: many small clients against one large request, and small ones beside a book."""

import json
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any

import httpx
import numpy as np

from aligner.formats import read_lines
from benchmarks.common import data
from benchmarks.common.data import Pairs
from benchmarks.common.server import server_process
from benchmarks.service import limits as service_limits

CLIENTS = 32
BOOK_SENTENCES = 10_000
PAUSE_SECONDS = 0.2  # between the one-pair requests beside a book


def post(connection: HTTPConnection, path: str, body: dict[str, Any]) -> Any:
    """With the standard library's client, which leaves the most processor time to the server."""
    connection.request("POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"})
    reply = connection.getresponse()
    if reply.status != 200:
        raise RuntimeError(f"{path} answered {reply.status}: {reply.read()!r}")
    return json.load(reply)


def filter_seconds(port: int, requests: list[Pairs]) -> float:
    """Of one client that sends these in turn."""
    start = time.perf_counter()
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        for pairs in requests:
            post(connection, "/filter", {"pairs": [{"source": s, "target": t} for s, t in pairs]})
    return time.perf_counter() - start


def throughput(port: int, name: str, pairs: Pairs, rounds: int) -> None:
    """Both ways judge the same pairs, of which the server remembers none."""
    waiting: Iterator[tuple[str, str]]

    def client(_: int) -> None:
        with closing(HTTPConnection("127.0.0.1", port)) as connection:
            for source, target in waiting:
                post(connection, "/filter", {"pairs": [{"source": source, "target": target}]})

    shares = []
    for _ in range(rounds):
        whole, waiting = filter_seconds(port, [pairs]), iter(pairs)
        start = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(client, range(CLIENTS)))
        apart = time.perf_counter() - start
        shares.append(whole / apart)
        print(f"  one request {len(pairs) / whole:.1f} pairs/s, {CLIENTS} clients {len(pairs) / apart:.1f}")
    print(f"{name}, {len(pairs)} pairs: the clients get {median(shares):.0%} (median of {rounds})")


def latency(port: int, name: str, pairs: Pairs, is_busy: Callable[[], bool]) -> None:
    seconds, start = [], time.monotonic()
    while is_busy():
        seconds.append(filter_seconds(port, [[pairs[len(seconds) % len(pairs)]]]))
        time.sleep(PAUSE_SECONDS)
    middle, high, worst = np.percentile(seconds, [50, 95, 100])
    print(
        f"one pair, {name}: median {middle:.3f} s, p95 {high:.3f} s, worst {worst:.3f} s "
        f"({len(seconds)} requests in {time.monotonic() - start:.0f} s)"
    )


@contextmanager
def aligning_in_a_request(port: int, book: list[list[str]]) -> Iterator[Callable[[], bool]]:
    with ThreadPoolExecutor(1) as pool, closing(HTTPConnection("127.0.0.1", port)) as connection:
        work = pool.submit(post, connection, "/align", {"source": book[0], "target": book[1]})
        yield lambda: not work.done()
        work.result()


@contextmanager
def aligning_in_a_job(port: int, book: list[list[str]]) -> Iterator[Callable[[], bool]]:
    files = [("files", (f"{name}.txt", "\n".join(side))) for name, side in zip("ab", book, strict=True)]
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
        form = {"kind": "align", "options": json.dumps({"lines": True})}
        job = client.post("/jobs", data=form, files=files).raise_for_status().json()

        def status() -> str:
            return str(client.get(f"/jobs/{job['id']}").json()["status"])

        while status() == "queued":
            time.sleep(0.1)
        yield lambda: status() == "running"
        if status() != "done":
            raise RuntimeError(f"the job ended as {status()}")


def read_book(folder: Path, sentences: int) -> list[list[str]]:
    """The same share of each side, so that a request may hold them."""
    sides = [list(read_lines(folder / f"001.{lang}")) for lang in ("en", "zh")]
    return [side[: len(side) * sentences // sum(map(len, sides))] for side in sides]


def main() -> None:
    parts = ["throughput", "request", "job", "limits"]
    parser = data.parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--pairs", type=int, default=480)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--book-sentences", type=int, default=BOOK_SENTENCES)
    arguments = parser.parse_args()
    sets = {"WMT22 en-zh": data.wmt22(arguments.data), "NTREX en-de": data.ntrex(arguments.data)["de"]}
    sets = {name: Random(0).sample(data.distinct(pairs), arguments.pairs) for name, pairs in sets.items()}
    book = read_book(next((arguments.data / "align/scale").glob("bible*")), arguments.book_sentences)
    with TemporaryDirectory() as home, TemporaryFile() as log:
        os.environ["ALIGNER_HOME"] = home
        with server_process(log=log) as (pid, port):
            for name, pairs in sets.items():
                filter_seconds(port, [pairs[:20]])
                if "throughput" in arguments.only:
                    throughput(port, name, pairs, arguments.rounds)
            for part, aligning in (("request", aligning_in_a_request), ("job", aligning_in_a_job)):
                if part in arguments.only:
                    with aligning(port, book) as is_busy:
                        name = f"beside {len(book[0])} x {len(book[1])} sentences in a {part}"
                        latency(port, name, sets["WMT22 en-zh"], is_busy)
            if "limits" in arguments.only:
                service_limits.measure(pid, port, book)


if __name__ == "__main__":
    main()
