"""Converted models: each is built once, whole or not at all."""

import hashlib
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from aligner.settings import current_settings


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
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.is_dir():
            partial = Path(f"{folder}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            try:
                build(partial)
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return folder
