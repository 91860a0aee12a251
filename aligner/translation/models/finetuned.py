"""Fine-tuned models in ALIGNER_HOME. Read afresh for each request, so that a running server sees changes."""

import json
import logging
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import time_ns
from typing import Literal

from filelock import FileLock
from pydantic import BaseModel, ValidationError

from aligner.errors import AlignerError
from aligner.runtime.settings import current_settings
from aligner.runtime.writing import naming_full_disk, written_whole
from aligner.translation.models.catalog import Model

WEIGHTS, SERVED, CARD = "weights", "int8", "README.md"
_MANIFEST, _DEFAULTS = "model.json", "defaults.json"
# A folder of format 2 may also hold a profile, length bands or a parallel student. So 1 is read as it is.
Format = Literal[1, 2]
FORMAT = 2

_log = logging.getLogger(__name__)


class _Manifest(BaseModel):
    format: Format
    name: str
    base: str
    family: str
    licence: str
    source_lang: str
    target_lang: str
    prompt: str
    origin: str | None = None


class _Defaults(BaseModel):
    format: Literal[1] = 1
    promoted: list[str] = []  # the latest first


def installed() -> dict[str, Model]:
    """The newest first."""
    models: dict[str, Model] = {}
    for model in _scan():
        models.setdefault(model.name, model)
    return models


@contextmanager
def staging() -> Iterator[Path]:
    """An empty folder for a model to come, on the models' disk, so that moving it in is one step."""
    scratch = current_settings().home / "training"
    scratch.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="import-", dir=scratch) as temporary, naming_full_disk(scratch):
        folder = Path(temporary, "model")
        folder.mkdir()
        yield folder


def install(model: Model, card: str, report: Mapping[str, object]) -> Path:
    """Move a finished model in. One of the same name goes only once this one is in place."""
    assert model.folder
    [(source, target)] = model.pairs
    about = {"format": FORMAT, "name": model.name, "base": model.repository, "family": model.family}
    about |= {"licence": model.licence, "source_lang": source, "target_lang": target}
    manifest = about | {"prompt": model.targets[target], "origin": model.origin} | dict(report)
    (model.folder / _MANIFEST).write_text(json.dumps(manifest, indent=2))
    (model.folder / CARD).write_text(card, encoding="utf-8")
    with _changing():
        replaced = [other for other in _scan() if other.name == model.name]
        # A new folder each time, so that no server mistakes it for the model that it has loaded.
        folder = model.folder.rename(_root() / str(time_ns()))
        if not any(other.pairs == model.pairs for other in replaced):
            _set_promoted(model.name, is_promoted=False)
        for other in replaced:
            _delete(other)
    return folder


def uninstall(name: str) -> None:
    with _changing():
        for model in _scan():
            if model.name == name:
                _delete(model)
        _set_promoted(name, is_promoted=False)


def promoted() -> list[str]:
    """Names, the latest first. So when one is removed, its pair falls back to the one before."""
    path = _root() / _DEFAULTS
    try:
        return _Defaults.model_validate_json(path.read_bytes()).promoted
    except FileNotFoundError:
        return []
    except ValidationError:
        raise AlignerError(
            f"models/{_DEFAULTS} in ALIGNER_HOME is damaged or from a later version. "
            "Upgrade, or delete it and promote your models again"
        ) from None


def record_promotion(name: str) -> None:
    with _changing():
        _set_promoted(name, is_promoted=True)


def _set_promoted(name: str, *, is_promoted: bool) -> None:
    names = [name] * is_promoted + [other for other in promoted() if other != name]
    with written_whole(_root() / _DEFAULTS) as file:
        file.write(_Defaults(promoted=names).model_dump_json().encode())


def _root() -> Path:
    return current_settings().home / "models"


@contextmanager
def _changing() -> Iterator[None]:
    _root().mkdir(parents=True, exist_ok=True)
    with FileLock(_root() / "lock"):
        yield


def _scan() -> Iterator[Model]:
    for path in sorted(_root().glob(f"*/{_MANIFEST}"), reverse=True):
        try:
            found = _Manifest.model_validate_json(path.read_bytes())
        except (OSError, ValidationError):
            _warn_once(path.parent)
            continue
        languages = [found.source_lang], {found.target_lang: found.prompt}
        yield Model(
            found.name, found.base, found.family, found.licence, *languages, path.parent, found.origin
        )


@cache
def _warn_once(folder: Path) -> None:
    _log.warning("Skipping the model in %s: it is damaged, or from a later version.", folder)


def _delete(model: Model) -> None:
    assert model.folder
    (model.folder / _MANIFEST).unlink()  # first, so that no half-deleted model is listed
    shutil.rmtree(model.folder)
