"""A full disk, as an error that says which one."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from aligner.errors import AlignerError

_LEAST_FREE_BYTES = 2**16


class DiskFullError(AlignerError, OSError):
    code = "disk_full"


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
