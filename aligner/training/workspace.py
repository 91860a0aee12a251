"""The folder of an unfinished run, from which the same command resumes."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from aligner.errors import InputError
from aligner.runtime.settings import current_settings

_FORMAT = 1


@contextmanager
def workspace(name: str, recipe: object, *, overwrite: bool) -> Iterator[Path]:
    """`recipe` is all that decides the result. The folder goes when the block ends without an error."""
    folder = _folder_of(name)
    folder.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(f"{folder}.lock", blocking=False).acquire()
    except Timeout:
        raise InputError(f"A model named {name} is being trained already") from None
    with lock:
        label = folder / "run.json"
        run = json.dumps({"format": _FORMAT, "name": name, "recipe": _digest(recipe)})
        if not label.exists() or label.read_text() != run:
            if last_checkpoint(folder) and not overwrite:
                raise InputError(
                    f"An unfinished run for {name} had other data or options. "
                    "Repeat its command to resume it, choose another name, or discard it with --overwrite"
                )
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            label.write_text(run)
        yield folder
        shutil.rmtree(folder)


def discard_unfinished(name: str) -> None:
    """Delete the checkpoints of the run for this model, unless it is being trained now."""
    folder = _folder_of(name)
    if folder.exists():
        with suppress(Timeout, FileNotFoundError), FileLock(f"{folder}.lock", blocking=False):
            shutil.rmtree(folder)


def last_checkpoint(folder: Path) -> str | None:
    """The trainer writes its state last, so a checkpoint without one was cut off."""
    whole = {}
    for state in folder.glob("checkpoint-*/trainer_state.json"):
        with suppress(ValueError):
            whole[json.loads(state.read_bytes())["global_step"]] = str(state.parent)
    return whole[max(whole)] if whole else None


def _folder_of(name: str) -> Path:
    return current_settings().home / "training" / _digest(name)[:16]


def _digest(value: object) -> str:
    """Unfinished runs on disk are found by this digest, so it must not change."""
    return hashlib.sha256(ascii(value).encode()).hexdigest()
