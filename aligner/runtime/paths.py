"""What a path that a caller gives stands for: a file, a pipe or a standard stream."""

import os
from collections.abc import Sequence
from pathlib import Path

StrPath = str | os.PathLike[str]

STANDARD_STREAM = "-"
COMPRESSIONS = (".gz", ".xz", ".zst", ".bz2")


def as_paths(paths: StrPath | Sequence[StrPath]) -> list[StrPath]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def extension(path: StrPath) -> str:
    """In lower case, and past any compression: `A.TMX.gz` -> `.tmx`."""
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in COMPRESSIONS else name.suffix


def display_name(path: StrPath) -> str:
    return "standard input" if path == STANDARD_STREAM else os.fspath(path)


def is_stream(path: StrPath) -> bool:
    """Whether this is a standard stream, a device or a pipe, rather than a file's name."""
    if path == STANDARD_STREAM:
        return True
    file = Path(path).absolute()
    is_descriptor = file.parent in (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))
    return file.exists() and (is_descriptor or not (file.is_file() or file.is_dir()))
