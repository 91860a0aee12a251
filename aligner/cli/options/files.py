"""The guard that keeps every command from writing over a file that it reads.

An option that names files says so in its type: `Annotated[str, Option(...), READ]`.
"""

from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import wraps
from inspect import signature
from typing import Any


class FileRole(Enum):
    READ = auto()
    WRITTEN = auto()


READ, WRITTEN = FileRole.READ, FileRole.WRITTEN


def guarded(command: Callable[..., None]) -> Callable[..., None]:
    parameters = signature(command).parameters

    def named(role: FileRole, arguments: Mapping[str, Any]) -> list[Any]:
        values = (
            value
            for name, value in arguments.items()
            if value and role in getattr(parameters[name].annotation, "__metadata__", ())
        )
        return [path for value in values for path in (value if isinstance(value, list) else [value])]

    @wraps(command)
    def run(**arguments: Any) -> None:
        from aligner.formats.streams.writing import refuse_overwriting
        from aligner.runtime.paths import STANDARD_STREAM
        from aligner.runtime.settings import current_settings

        # A shell may have redirected the standard streams, and a variable may name weights to read.
        inputs = [STANDARD_STREAM, current_settings().fitted, *named(READ, arguments)]
        refuse_overwriting(filter(None, inputs), [STANDARD_STREAM, *named(WRITTEN, arguments)])
        command(**arguments)

    return run
