"""The guard that keeps every command from writing over a file that it reads.

An option that names files says so in its type: `Annotated[str, Option(...), READ]`.
"""

from collections.abc import Mapping
from enum import Enum, auto
from inspect import Parameter
from typing import Any


class FileRole(Enum):
    READ = auto()
    WRITTEN = auto()


READ, WRITTEN = FileRole.READ, FileRole.WRITTEN


def guard(flags: Mapping[str, Parameter], values: Mapping[str, Any]) -> None:
    from aligner.formats.streams.writing import refuse_overwriting
    from aligner.runtime.paths import STANDARD_STREAM, as_paths
    from aligner.runtime.settings import current_settings

    # A shell may have redirected the standard streams, and a variable may name weights to read.
    files: dict[FileRole, list[Any]] = {
        READ: [STANDARD_STREAM, current_settings().fitted],
        WRITTEN: [STANDARD_STREAM],
    }
    for name, flag in flags.items():
        for role, paths in files.items():
            if values[name] and role in getattr(flag.annotation, "__metadata__", ()):
                paths += as_paths(values[name])
    refuse_overwriting(filter(None, files[READ]), files[WRITTEN])
