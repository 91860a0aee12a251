"""Criteria, saved as JSON."""

import json
from pathlib import Path
from typing import Literal

from aligner.errors import InputError
from aligner.filtering.criteria import Criteria
from aligner.formats import open_output
from aligner.formats.streams.writing import check_named_format
from aligner.validation import validated


class _SettingsFile(Criteria):
    version: Literal[1] = 1


def read_settings(path: Path) -> Criteria:
    try:
        stored = validated(_SettingsFile, json.loads(path.read_bytes()))
    except ValueError as error:
        raise InputError(f"{path} is not a settings file that this version reads: {error}") from None
    return Criteria(**{name: getattr(stored, name) for name in Criteria.model_fields})


def write_settings(path: Path, criteria: Criteria) -> None:
    check_named_format(path, ".json")
    with open_output(path) as file:
        file.write(_SettingsFile(**dict(criteria)).model_dump_json(indent=2).encode() + b"\n")
