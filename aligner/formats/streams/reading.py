"""Reading bytes and text from files, pipes and standard input, compressed or not."""

import codecs
import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from aligner.errors import InputError, LimitError
from aligner.formats.record import peek
from aligner.runtime.paths import STANDARD_STREAM, StrPath, display_name

MAX_DOCUMENT_BYTES = 500_000_000
SAMPLE_BYTES = 200_000
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)


class _Source(io.RawIOBase):
    """A stream whose head can be looked at first, even in a pipe, and whose failures name the file."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream, self._name = stream, name
        self.head = self._read(SAMPLE_BYTES)
        self._unread = io.BytesIO(self.head)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread.read(len(buffer)) or self._read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def _read(self, size: int) -> bytes:
        try:
            return self._stream.read(size)
        except Exception as error:  # each decompressor has its own exception classes
            raise InputError(f"{self._name} is damaged or cut off: {error}") from error


@contextmanager
def open_bytes(path: StrPath) -> Iterator[tuple[IO[bytes], bytes]]:
    """The decompressed stream, and a copy of its head."""
    from xopen import xopen

    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if path == STANDARD_STREAM else stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        # xopen gets a stream without a name, so that content and not spelling decides the compression.
        nameless = io.BufferedReader(_Source(file, display_name(path)), 1 << 16)
        source = _Source(stack.enter_context(xopen(nameless, "rb", threads=0)), display_name(path))
        yield io.BufferedReader(source, 1 << 16), source.head


def choose_encoding(data: bytes, encoding: str | None) -> str:
    """The codec for a text that starts with `data`: the one given, else chardet's answer."""
    if encoding is None:
        import chardet

        encoding = chardet.detect(_without_damaged_lines(data[:SAMPLE_BYTES]))["encoding"]
        if encoding in (None, "ascii"):  # the sample says nothing about what follows it
            encoding = "utf-8"
    try:
        "a".encode(encoding or "")
    except (LookupError, UnicodeError):
        raise InputError(f"unknown encoding {encoding!r}; use one such as utf-8, gb18030 or cp1252") from None
    return codecs.lookup(encoding or "").name


def _without_damaged_lines(sample: bytes) -> bytes:
    """One stray byte makes chardet rule out UTF-8, which would garble every other row of a crawl."""
    lines = [line for line in sample.split(b"\n") if not line.isascii()]
    sound = [line for line in lines if line.decode(errors="ignore").encode() == line]
    return b"\n".join(sound) if len(lines) > len(sound) > len(lines) / 2 else sample


@contextmanager
def open_lines(path: StrPath, encoding: str | None) -> Iterator[tuple[Iterator[str], str | None]]:
    """Lines with their endings, and the codec if that is a guess.

    A byte that cannot be decoded becomes a lone surrogate, so it is not lost.
    """
    with open_bytes(path) as (stream, head):
        codec = choose_encoding(head, encoding)
        errors = "replace" if codec.startswith(("utf-16", "utf-32", "iso2022")) else "surrogateescape"
        start = head.decode(codec, "replace")
        refuse_binary(start, path)
        text = io.TextIOWrapper(stream, codec, errors, newline=line_ending(start))
        try:
            if start.startswith("\ufeff"):
                text.read(1)
            _, lines = peek(text, 1)
        except UnicodeError as error:
            raise InputError(f"{display_name(path)} is not {codec}: {error}") from error
        is_sure = encoding or codec == "utf-8" or head.startswith(BYTE_ORDER_MARKS) or start[:1] == "\ufeff"
        yield lines, None if is_sure else codec


def line_ending(text: str) -> str:
    """LF, so that a lone CR stays inside its line; but CR for a file that has no other line ending."""
    return "\r" if "\n" not in text and text.count("\r") > 1 else "\n"


def refuse_binary(start: str, path: StrPath) -> None:
    """Text may hold a few stray control characters, but not many kinds of them, and not throughout."""
    controls, few = _CONTROL.findall(start), 2 + len(start) // 50
    is_noise = len(controls) > (few if len(set(controls)) > 3 else len(start) // 2)
    if is_noise or start.count("\0") > few or start.startswith(("PK\x03\x04", "%PDF-")):
        raise InputError(
            f"{display_name(path)} is not a text file; check its extension, or name its encoding (--encoding)"
        )


def read_whole(path: StrPath) -> bytes:
    with open_bytes(path) as (stream, _):
        data = stream.read(MAX_DOCUMENT_BYTES + 1)
    check_size(len(data), display_name(path))
    return data


def check_size(size: int, name: str) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise LimitError(f"{name} unpacks to more than {MAX_DOCUMENT_BYTES // 10**6} MB; split it")


def decode(data: bytes, encoding: str | None, path: str) -> str:
    codec = choose_encoding(data, encoding)
    refuse_binary(data[:SAMPLE_BYTES].decode(codec, "replace"), path)
    try:
        return data.decode(codec).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(codec, "replace").count("\n") + 1
        raise InputError(
            f"{display_name(path)}, line {line}: bytes that are not {codec}; "
            "repair the line, or name the file's encoding (--encoding)"
        ) from error
