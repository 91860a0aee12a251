"""Uploaded files onto the disk. Of a file's name, only a plain extension ever becomes part of a path."""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Protocol

from aligner.errors import AlignerError
from aligner.formats.streams.unpacking import check_unpacked
from aligner.runtime.paths import extension
from aligner.runtime.settings import ServiceSettings
from aligner.runtime.writing import naming_full_disk

_LONGEST_NAME = 200


class IncomingFile(Protocol):
    filename: str | None
    file: BinaryIO


def save_uploads(files: Sequence[IncomingFile], folder: Path, limit: int | None = None) -> list[Path]:
    """Each file may unpack to ALIGNER_MAX_UNPACKED_BYTES, or to a lower `limit`."""
    most = ServiceSettings().max_unpacked_bytes
    folder.mkdir(parents=True, exist_ok=True)
    names = [shown_name(file) for file in files]
    paths = [folder / f"{number}{_plain_extension(name)}" for number, name in enumerate(names, 1)]
    with naming_full_disk(folder), naming(paths, names):
        for file, path in zip(files, paths, strict=True):
            with path.open("wb") as saved:
                shutil.copyfileobj(file.file, saved)
            check_unpacked(path, min(limit or most, most))
    return paths


@contextmanager
def temporarily_saved(files: Sequence[IncomingFile], limit: int | None = None) -> Iterator[list[Path]]:
    """For work that is done within its request. Its errors call the files by the user's names."""
    with TemporaryDirectory() as folder:
        paths = save_uploads(files, Path(folder), limit)
        with naming(paths, map(shown_name, files)):
            yield paths


def shown_name(file: IncomingFile) -> str:
    """Without folders, and without characters that could break a header or disguise the extension."""
    last = re.split(r"[/\\]", file.filename or "")[-1]
    return "".join(filter(str.isprintable, last)).strip()[-_LONGEST_NAME:] or "upload"


@contextmanager
def naming(paths: Iterable[Path], names: Iterable[str]) -> Iterator[None]:
    """Errors call the files by the user's names, and not by their paths on the server."""
    try:
        yield
    except AlignerError as error:
        message = str(error)
        for path, name in zip(paths, names, strict=True):
            message = message.replace(str(path), name)
        error.args = (message,)
        raise


def _plain_extension(name: str) -> str:
    """Compression is told by content, so `.gz` is not kept."""
    suffix = extension(name)
    return suffix if re.fullmatch(r"\.[a-z0-9]{1,12}", suffix) else ""
