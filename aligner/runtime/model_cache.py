"""Converted models: each is built once, whole or not at all."""

import hashlib
import json
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from aligner.errors import AlignerError, ModelUnavailableError
from aligner.runtime.settings import current_settings
from aligner.runtime.writing import naming_full_disk

_SIZES = "sizes.json"


def cache_folder(kind: str, model: str) -> Path:
    """Where `model`, a hub name or a folder, is kept. `kind` holds the layout's version."""
    readable = re.sub(r"[^\w.-]+", "--", model).strip("-.")[-80:]
    return current_settings().cache / kind / f"{readable}-{fingerprint(model)}"


def fingerprint(model: str) -> str:
    """Changes when a local model's files do, so that a retrained model is converted again."""
    files = sorted(path for path in Path(model).rglob("*") if path.is_file())
    state = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr(state or model).encode()).hexdigest()[:12]


def build_once(folder: Path, build: Callable[[Path], None]) -> Path:
    """Have `build` fill `folder` unless it exists. Safe against a kill and against other processes."""
    if folder.is_dir():
        return folder
    with _locked(folder):
        if not folder.is_dir():
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                with naming_full_disk(folder.parent, "ALIGNER_CACHE"):  # before the space is given back
                    build(partial)
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder


@contextmanager
def naming_damage(folder: Path) -> Iterator[None]:
    """For reading a built folder. A file that is cut short may still load, so sizes are noted and checked."""
    sizes: dict[str, int] = {}
    with suppress(OSError, ValueError):
        sizes = json.loads((folder / _SIZES).read_bytes())
    try:
        for name, size in sizes.items():
            if (found := (folder / name).stat().st_size) != size:
                raise ValueError(f"{name} has {found} bytes, not {size}")
        yield
    except (AlignerError, MemoryError):
        raise
    except Exception as error:  # each file's library has its own
        raise ModelUnavailableError(
            f"{folder} cannot be loaded ({one_line(error, folder)}). "
            "Delete that folder to have it built again."
        ) from error
    if not sizes:
        with suppress(OSError):  # the cache may be read-only
            files = (path for path in folder.rglob("[!.]*") if path.is_file() and path.name != _SIZES)
            sizes = {str(path.relative_to(folder)): path.stat().st_size for path in files}
            (folder / _SIZES).write_text(json.dumps(sizes))


def one_line(error: Exception, folder: Path | None = None) -> str:
    """Files in `folder` are named without it, or a long path would crowd out their names."""
    message = str(error).replace(f"{folder}/", "") if folder else str(error)
    return " ".join(message.split())[:200] or type(error).__name__


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    lock = FileLock(f"{folder}.lock")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except OSError as error:
        raise ModelUnavailableError(
            f"{folder} cannot be written ({error.strerror}). Set ALIGNER_CACHE to a folder that can."
        ) from error
    try:
        yield
    finally:
        lock.release()
