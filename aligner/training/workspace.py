"""The folder of an unfinished run, from which the same command resumes."""

import hashlib
import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from aligner.errors import InputError
from aligner.runtime.settings import current_settings
from aligner.training.network.snapshots import last_checkpoint

_FORMAT = 1


@contextmanager
def workspace(name: str, recipe: object, *, overwrite: bool) -> Iterator[Path]:
    """`recipe` is all that decides the result. The folder goes when the block ends without an error."""
    folder = current_settings().home / "training" / _digest(name)[:16]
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


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
