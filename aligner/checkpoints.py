"""Results of a long run's finished parts, kept so that a killed run can go on."""

import hashlib
import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from aligner.disk import naming_full_disk
from aligner.formats.output import is_stream
from aligner.formats.streams import StrPath
from aligner.settings import current_settings

Result = TypeVar("Result")

_VERSION = 1  # of the files' layout


class Checkpoints(Generic[Result]):
    """A file for each part, named for its input and for all the `settings` that its result depends on."""

    def __init__(self, result: type[Result], output: StrPath, settings: object, start: object) -> None:
        """Where `output` is a stream, the input's `start` tells this run's folder from others'."""
        self._adapter = TypeAdapter(result)
        self._settings = _digest(settings)
        if is_stream(output):
            self._folder = current_settings().home / "checkpoints" / self.key(start)
        else:
            whole = Path(output).absolute()
            self._folder = whole.with_name(f".{whole.name}.checkpoints")

    def key(self, part: object) -> str:
        return f"v{_VERSION}-{_digest([self._settings, part])}"

    def load(self, key: str) -> Result | None:
        # A file that a kill cut short does not parse.
        with suppress(FileNotFoundError, ValueError):
            return self._adapter.validate_json((self._folder / f"{key}.json").read_bytes())
        return None

    def save(self, key: str, result: Result) -> None:
        with naming_full_disk(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / f"{key}.json").write_bytes(self._adapter.dump_json(result))

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=to_jsonable_python).encode()).hexdigest()[:32]
