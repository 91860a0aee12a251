"""Refusing a file that unpacks to too much, in flat memory and without unpacking all of it."""

import io
from copy import copy
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from aligner.errors import AlignerError, InputError, LimitError
from aligner.formats.streams.reading import MAX_DOCUMENT_BYTES

# Text packs 3 to 50 times. Past the first megabytes, a far higher ratio gives a bomb away early.
MAX_RATIO = 200
RATIO_FREE_BYTES = 20_000_000
_MAX_DIRECTORY_BYTES = 5_000_000
_CHUNK_BYTES = 1 << 16


def check_unpacked(path: Path, limit: int) -> None:
    """For compressed files, zip archives, and the one inside the other."""
    from xopen import xopen

    try:
        with path.open("rb") as file, xopen(file, "rb", threads=0) as stream:
            head = stream.read(4)
            if head != b"PK\x03\x04":
                _drain(stream, file, limit, path)
                return
            limit = min(limit, MAX_DOCUMENT_BYTES)  # the readers hold an archive's parts in memory
            with TemporaryFile(buffering=0) as archive:
                archive.write(head)
                _drain(stream, file, limit, path, archive)
                check_archive(archive, limit, path)
    except AlignerError:
        raise
    except Exception as error:  # each decompressor has its own exception classes
        raise InputError(f"{path} is damaged or cut off: {error}") from error


class _ShortReads(io.BufferedReader):
    """ZipFile takes an archive's directory in one read, and makes an object of each entry."""

    def read(self, size: int | None = -1) -> bytes:
        if (size or 0) > _MAX_DIRECTORY_BYTES:
            raise LimitError("the archive has too many parts to be a document")
        return super().read(size)


def check_archive(unbuffered: Any, limit: int, path: Path) -> None:
    file = _ShortReads(unbuffered)
    with ZipFile(file) as archive:
        parts = archive.infolist()
        _check(sum(part.file_size for part in parts), file.seek(0, io.SEEK_END), limit, path)
        for part in parts:
            if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack without bound
                raise InputError(f"{path} is packed in a way that cannot be read safely; zip it with deflate")
            # A stated size may be false, so ask for one byte more.
            longer = copy(part)
            longer.file_size += 1
            with archive.open(longer) as stream:
                if sum(map(len, iter(lambda: stream.read(_CHUNK_BYTES), b""))) > part.file_size:
                    raise LimitError(f"{path} unpacks to more than it states")


def _drain(stream: IO[bytes], packed: IO[bytes], limit: int, path: Path, into: Any = None) -> None:
    size = 0
    while chunk := stream.read(_CHUNK_BYTES):
        size += len(chunk)
        _check(size, packed.tell(), limit, path)
        if into:
            into.write(chunk)


def _check(size: int, packed: int, limit: int, path: Path) -> None:
    if size > limit:
        raise LimitError(f"{path} unpacks to more than {limit:,} bytes; split it")
    if size > max(RATIO_FREE_BYTES, MAX_RATIO * packed):
        raise LimitError(f"{path} unpacks to more than {MAX_RATIO} times its size; send it unpacked")
