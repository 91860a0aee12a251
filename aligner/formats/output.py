"""Writing a file so that nothing appears under its name until it is whole."""

import codecs
import os
import re
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from aligner.disk import naming_full_disk
from aligner.errors import InputError
from aligner.formats.streams import COMPRESSIONS, STANDARD_STREAM, StrPath, extension

# Extensions that promise a format. Plain text has none, so `.txt`, `.md` and `.en` are not among them.
_FORMAT_EXTENSIONS = re.compile(
    r"\.(tsv|tab|csv|(nd)?json|jsonl|parquet|np[yz]|links|gold|zip|xml|tmx|tbx|sdltm|xlf|(sdl|mq)?xliff|po"
    r"|doc[xm]?|xls[xm]?|pptx?|od[tsp]|rtf|pdf|epub|idml|x?html|htm|srt|vtt|ass|ssa)"
)

_being_written: set[Path] = set()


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


def is_stream(path: StrPath) -> bool:
    """Whether this is a standard stream, a device or a pipe, rather than a file's name."""
    if path == STANDARD_STREAM:
        return True
    file = Path(path).absolute()
    is_descriptor = file.parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
    return file.exists() and (is_descriptor or not (file.is_file() or file.is_dir()))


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
    with _naming_failures(path):
        device = Path(path).open("ab") if is_stream(path) else None  # noqa: SIM115
    with naming_full_disk(Path(path).absolute().parent), device or _open_partial(path) as file:
        yield file


@contextmanager
def _open_partial(path: StrPath) -> Iterator[IO[bytes]]:
    final = Path(path).resolve()
    if final.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if final in _being_written:
        raise InputError(f"{path} is named for two outputs; give each its own file")
    partial = final.with_name(f".{final.name}.partial")
    with _naming_failures(path):
        partial.unlink(missing_ok=True)
        file = partial.open("xb")
    identity = os.fstat(file.fileno())

    def is_ours() -> bool:
        return partial.exists() and os.path.samestat(identity, partial.stat())

    _being_written.add(final)
    try:
        with file:
            if final.exists():
                shutil.copymode(final, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if not is_ours():
                raise InputError(f"another run is writing {path}")
        partial.replace(final)
    finally:
        _being_written.discard(final)
        if is_ours():
            partial.unlink()


@contextmanager
def _naming_failures(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def encode(text: str) -> bytes:
    """UTF-8. Bytes that could not be decoded go out as they came in; other lone surrogates as `\\udXXX`."""
    return text.encode("utf-8", "aligner.restore")


def _restore(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    codes = map(ord, error.object[error.start : error.end])
    return b"".join(bytes([c & 0xFF]) if 0xDC80 <= c <= 0xDCFF else b"\\u%04x" % c for c in codes), error.end


codecs.register_error("aligner.restore", _restore)
