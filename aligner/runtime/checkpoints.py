"""Results of a long run's finished parts, kept so that a killed run can go on."""

import hashlib
import json
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from aligner.runtime.cluster import ordered_map
from aligner.runtime.paths import StrPath, is_stream
from aligner.runtime.settings import current_settings
from aligner.runtime.writing import naming_full_disk

Item = TypeVar("Item")
Result = TypeVar("Result")

_VERSION = 1  # of the files' layout


class Checkpoints(Generic[Result]):
    """A file for each part, named for its input and for the `recipe`: all else that decides its result."""

    def __init__(self, result: type[Result], output: StrPath, recipe: object, start: object) -> None:
        """Where `output` is a stream, the input's `start` tells this run's folder from others'."""
        self._adapter = TypeAdapter(result)
        self._recipe = digest(recipe)
        if is_stream(output):
            self._folder = current_settings().home / "checkpoints" / self._key(start)
        else:
            whole = Path(output).absolute()
            self._folder = whole.with_name(f".{whole.name}.checkpoints")

    def map(
        self,
        function: Callable[[Any], Result],
        items: Iterable[Item],
        input_of: Callable[[Item], object] = lambda item: item,
        ray: str | None = None,
        threads: int = 1,
    ) -> Iterator[tuple[Item, Result, bool]]:
        """Each item, the function's result for its input, and whether an earlier run had saved that."""

        def task_of(looked_up: tuple[Item, Path, Result | None]) -> object:
            item, _, saved = looked_up
            return input_of(item) if saved is None else None

        paths = ((item, self._folder / f"{self._key(input_of(item))}.json") for item in items)
        looked_up = ((item, path, self._load(path)) for item, path in paths)
        for (item, path, saved), made in ordered_map(
            partial(_unless_done, function), looked_up, task_of, ray, threads
        ):
            if made is not None:
                self._save(path, made)
                yield item, made, False
            elif saved is not None:
                yield item, saved, True

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _key(self, part: object) -> str:
        return f"v{_VERSION}-{digest([self._recipe, part])}"

    def _load(self, path: Path) -> Result | None:
        # A file that a kill cut short does not parse.
        with suppress(FileNotFoundError, ValueError):
            return self._adapter.validate_json(path.read_bytes())
        return None

    def _save(self, path: Path, result: Result) -> None:
        with naming_full_disk(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self._adapter.dump_json(result))


def _unless_done(function: Callable[[Any], Result], task: object) -> Result | None:
    return None if task is None else function(task)


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=_plain).encode()).hexdigest()[:32]


def _plain(value: Any) -> Any:
    """pydantic refuses the lone surrogates that a damaged corpus may hold, so json itself sees the texts."""
    return (
        [getattr(value, each.name) for each in fields(value)]
        if is_dataclass(value)
        else to_jsonable_python(value)
    )
