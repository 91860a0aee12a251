"""Writing so that nothing appears under its name until it is whole, with errors that name the place."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from aligner.errors import AlignerError, InputError
from aligner.runtime.paths import StrPath

_LEAST_FREE_BYTES = 2**16

_being_written: set[Path] = set()


class DiskFullError(AlignerError, OSError):
    code = "disk_full"


@contextmanager
def written_whole(path: StrPath) -> Iterator[IO[bytes]]:
    """The file gets its name, in place of any other, when the block ends without an error."""
    final = Path(path).resolve()
    if final.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if final in _being_written:
        raise InputError(f"{path} is named for two outputs; give each its own file")
    partial = final.with_name(f".{final.name}.partial")
    with naming_failures(path):
        partial.unlink(missing_ok=True)
        file = partial.open("xb")
    identity = os.fstat(file.fileno())

    def is_ours() -> bool:
        return partial.exists() and os.path.samestat(identity, partial.stat())

    _being_written.add(final)
    try:
        with naming_full_disk(final.parent), file:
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


def write_once(path: Path, content: bytes) -> None:
    """Never over another file: of several writers, one system call makes the first win."""
    with naming_full_disk(path.parent), NamedTemporaryFile(dir=path.parent, prefix=".") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
        os.link(file.name, path)


@contextmanager
def naming_failures(path: StrPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


@contextmanager
def naming_full_disk(folder: Path, variable: str | None = None) -> Iterator[None]:
    """For writing into `folder`, which the environment's `variable` would move."""
    try:
        yield
    except AlignerError:
        raise
    except Exception as error:
        # Libraries written in Rust report a failed write with no error number.
        is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT) or (
            folder.is_dir() and shutil.disk_usage(folder).free < _LEAST_FREE_BYTES
        )
        if not is_full:
            raise
        otherwise = f", or set {variable} to a folder on another disk" if variable else ""
        raise DiskFullError(f"The disk that holds {folder} is full. Free some space{otherwise}.") from error
