"""How quickly each limit refuses, under a memory cap. Run by `benchmarks.service.load`, on Linux."""

import gzip
import io
import json
import resource
import socket
import time
import zipfile
from collections.abc import Iterator
from http.client import HTTPResponse
from typing import Any

import httpx
import psutil

HEADROOM_BYTES = 300_000_000  # that the server may allocate, beyond what it holds at the start
MB = 1_000_000
_JSON = {"Content-Type": "application/json"}


def measure(pid: int, port: int, book: list[list[str]]) -> None:
    server = psutil.Process(pid)
    cap = server.memory_info().data + HEADROOM_BYTES
    server.rlimit(resource.RLIMIT_DATA, (cap, cap))
    print(
        f"Limits, with {server.memory_info().rss / MB:.0f} MB resident and {HEADROOM_BYTES // MB} MB to grow"
    )
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client:
        for name, path, options in (*_requests(book), *_uploads()):
            start = time.perf_counter()
            reply = client.post(path, **options)
            _report(name, start, reply.status_code, reply.text, server)
    start = time.perf_counter()
    _report("an upload that declares 3 GB", start, *_declare(port, 3000 * MB), server)


def _report(name: str, start: float, status: int, text: str, server: psutil.Process) -> None:
    seconds = time.perf_counter() - start
    print(f"  {name:46} {status} in {seconds:.3f} s, {server.memory_info().rss / MB:.0f} MB: {text[:90]}")


def _requests(book: list[list[str]]) -> Iterator[tuple[str, str, dict[str, Any]]]:
    english, chinese = (_filled(gap.join(side), 9 * MB) for gap, side in zip((" ", ""), book, strict=True))
    pairs = [{"source": source, "target": target} for source, target in zip(*book, strict=False)]
    long_ones = ("Word " + "word " * 200 + "end. ") * 8500 + "word " * 20_000
    bodies = {
        "a body of 20 MB": ("/align", {"source": "a" * 20 * MB, "target": ""}),
        "40,000 pairs": ("/filter", {"pairs": (pairs * 40_000)[:40_000]}),
        "5,001 pairs": ("/filter", {"pairs": (pairs * 5_001)[:5_001]}),
        "2 million empty pairs": ("/filter", {"pairs": [{}] * 2 * MB}),
        "9 MB of English running text": ("/align", {"source": english, "target": ""}),
        "9 MB of Chinese running text": ("/align", {"source": "", "target": chinese}),
        "3 million lines of running text": ("/align", {"source": "A\n" * 3 * MB, "target": ""}),
        "9 MB of text to translate": ("/translate", {"text": english, "target_lang": "de"}),
        "a listed sentence of 9 MB": ("/align", {"source": [english], "target": [""]}),
        "9 MB of running text with no stop": ("/align", {"source": "word " * 1_800_000, "target": ""}),
        "too long a sentence at the end of 9 MB": ("/align", {"source": long_ones, "target": ""}),
    }
    for name, (path, body) in bodies.items():
        yield name, path, {"content": json.dumps(body, ensure_ascii=False).encode(), "headers": _JSON}
    yield "100 MB in chunks, with no length", "/align", {"content": iter([b" " * MB] * 100), "headers": _JSON}


def _uploads() -> Iterator[tuple[str, str, dict[str, Any]]]:
    rows = gzip.compress(b"a\tb\n" * 25 * MB)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b" " * 1000 * MB)
    files = {
        "a .tsv.gz that holds 30 GB": ("filter", [("a.tsv.gz", rows * 300)]),
        "a .docx that holds 1 GB": ("align", [("a.docx", packed.getvalue()), ("b.txt", b"Hello.")]),
    }
    for name, (kind, given) in files.items():
        yield name, "/jobs", {"data": {"kind": kind}, "files": [("files", each) for each in given]}


def _filled(text: str, size: int) -> str:
    return (text.encode() * (size // len(text.encode()) + 1))[:size].decode(errors="ignore")


def _declare(port: int, size: int) -> tuple[int, str]:
    """As curl uploads: the headers first, and the body only once the server asks for it."""
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(
            "POST /jobs HTTP/1.1\r\nHost: localhost\r\nContent-Type: multipart/form-data; boundary=x\r\n"
            f"Content-Length: {size}\r\nExpect: 100-continue\r\n\r\n".encode()
        )
        reply = HTTPResponse(connection)
        reply.begin()
        return reply.status, reply.read().decode()
