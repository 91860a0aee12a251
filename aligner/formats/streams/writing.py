"""A user's output: a file, a pipe or standard output, under a name that is safe to write to."""

import codecs
import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from aligner.errors import InputError
from aligner.runtime.paths import COMPRESSIONS, STANDARD_STREAM, StrPath, extension, is_stream
from aligner.runtime.writing import naming_failures, written_whole

# Extensions that promise a format. Plain text has none, so `.txt`, `.md` and `.en` are not among them.
_FORMAT_EXTENSIONS = re.compile(
    r"\.(tsv|tab|csv|(nd)?json|jsonl|parquet|np[yz]|links|gold|zip|xml|tmx|tbx|sdltm|xlf|(sdl|mq)?xliff|po"
    r"|doc[xm]?|xls[xm]?|pptx?|od[tsp]|rtf|pdf|epub|idml|x?html|htm|srt|vtt|ass|ssa)"
)


def check_named_format(path: StrPath, *allowed_extensions: str) -> None:
    """Refuse a name that promises another format than the one written: plain text, if none is allowed."""
    suffix = extension(path)
    if suffix not in allowed_extensions and _FORMAT_EXTENSIONS.fullmatch(suffix):
        raise InputError(
            f"{path} would not be a {suffix} file, as its name says; "
            f"end the name in {(*allowed_extensions, '.txt')[0]}"
        )


@contextmanager
def open_output(path: StrPath) -> Iterator[IO[bytes]]:
    """A binary stream, compressed as the extension says. `-` is standard output."""
    suffix = Path(path).suffix.lower()
    with _open_destination(os.fspath(path)) as file:
        if suffix not in COMPRESSIONS:
            yield file
            return
        from xopen import xopen

        compression: Any = suffix[1:]
        with xopen(file, "wb", threads=0, format=compression) as compressed:
            yield compressed


def refuse_overwriting(inputs: Iterable[StrPath], outputs: Iterable[StrPath]) -> None:
    """Under any name: a link, or a shell's redirection."""
    read = {_identity(path, sys.stdin) for path in inputs} - {None}
    written: set[Path] = set()
    for path in outputs:
        if _identity(path, sys.stdout) in read:
            name = "standard output" if path == STANDARD_STREAM else path
            raise InputError(f"{name} is also an input, which would be lost; write to another file")
        if not is_stream(path) and Path(path).resolve() in written:
            raise InputError(f"{path} is named for two outputs; give each its own file")
        written.add(Path(path).resolve())


def _identity(path: StrPath, standard: IO[str]) -> tuple[int, int] | None:
    with suppress(OSError, ValueError):
        found = os.fstat(standard.fileno()) if path == STANDARD_STREAM else Path(path).stat()
        if stat.S_ISREG(found.st_mode):
            return found.st_dev, found.st_ino
    return None


@contextmanager
def _open_destination(path: StrPath) -> Iterator[IO[bytes]]:
    if path == STANDARD_STREAM:
        sys.stdout.flush()
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    with naming_failures(path):
        device = Path(path).open("ab") if is_stream(path) else None  # noqa: SIM115
    with device or written_whole(path) as file:
        yield file


def encode(text: str) -> bytes:
    """UTF-8. Bytes that could not be decoded go out as they came in; other lone surrogates as `\\udXXX`."""
    return text.encode("utf-8", "aligner.restore")


def _restore(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    codes = map(ord, error.object[error.start : error.end])
    return b"".join(bytes([c & 0xFF]) if 0xDC80 <= c <= 0xDCFF else b"\\u%04x" % c for c in codes), error.end


codecs.register_error("aligner.restore", _restore)
