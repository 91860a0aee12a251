"""A fine-tuned model as one zip file, to keep or to move to another machine.

An archive may come from anyone. Only files of known names are taken from it, and none of them is a pickle.
"""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from zipfile import ZipFile

from pydantic import AfterValidator, BaseModel, Field

from aligner.errors import InputError, LimitError
from aligner.formats.streams.unpacking import check_archive
from aligner.runtime.child_process import call_in_child
from aligner.runtime.model_cache import one_line
from aligner.runtime.paths import StrPath
from aligner.runtime.settings import ServiceSettings
from aligner.runtime.writing import DiskFullError, naming_full_disk, written_whole
from aligner.text.languages.codes import canonical
from aligner.training.options import MOST_BANDS
from aligner.training.results import DevLoss, ModelSummary, Quality
from aligner.training.summary import MANIFEST, folder_of, model_summary
from aligner.translation.models.bands import BAND_FOLDER
from aligner.translation.models.catalog import Model
from aligner.translation.models.domains import PROFILE, read_profile
from aligner.translation.models.families import TRAINABLE
from aligner.translation.models.finetuned import CARD, SERVED, WEIGHTS, Format, staging
from aligner.translation.models.loading import open_folder
from aligner.translation.models.parallel import HEAD, STUDENT, WORDS
from aligner.translation.models.registry import check_new_name, install
from aligner.validation import validated

_CONFIG = f"{WEIGHTS}/config.json"
_MEGABYTE = 1_000_000
_SERVED_FILES = {
    "config.json": _MEGABYTE,
    "model.bin": None,
    "shared_vocabulary.json": 50 * _MEGABYTE,
    "source.spm": 50 * _MEGABYTE,
    "vmap.txt": 200 * _MEGABYTE,
}
# Each file, with the most bytes that it may hold. Only the weights are too large to be read whole.
_FILES: dict[str, int | None] = {
    MANIFEST: _MEGABYTE,
    CARD: _MEGABYTE,
    **{f"{SERVED}/{name}": most for name, most in _SERVED_FILES.items()},
    _CONFIG: _MEGABYTE,
    f"{WEIGHTS}/model.safetensors": None,
    f"{WEIGHTS}/source.spm": 50 * _MEGABYTE,
    f"{WEIGHTS}/target.spm": 50 * _MEGABYTE,
    f"{WEIGHTS}/vocab.json": 50 * _MEGABYTE,
    f"{WEIGHTS}/vmap.txt": 50 * _MEGABYTE,
}
_REQUIRED = {name for name in _FILES if not name.endswith("vmap.txt")}
_FILES |= {
    PROFILE: 2 * _MEGABYTE,
    f"{SERVED}/{STUDENT}/config.json": _MEGABYTE,
    f"{SERVED}/{STUDENT}/model.bin": None,
    f"{SERVED}/{STUDENT}/vocabulary.json": 50 * _MEGABYTE,
    f"{SERVED}/{STUDENT}/{HEAD}": 200 * _MEGABYTE,
    f"{SERVED}/{STUDENT}/{WORDS}": 50 * _MEGABYTE,
}
_IN_A_BAND = re.compile(f"(?<=^{SERVED}/){BAND_FOLDER}/(?=[^/]+$)")  # it has the files of a served folder
# A configuration's other texts can name code for Transformers to fetch and run, or other files to load.
_HARMLESS_TEXTS = ("activation_function", "dense_act_fn", "feed_forward_proj")

_Line = Annotated[str, Field(max_length=500)]
_Language = Annotated[str, AfterValidator(canonical)]


def _trainable(family: str) -> str:
    if family not in TRAINABLE:
        raise ValueError(f"must be one of {', '.join(TRAINABLE)}")
    return family


class _Manifest(BaseModel, allow_inf_nan=False):
    """What travels of `model.json`. The sample translations are the user's text, and stay behind."""

    format: Format
    name: _Line
    base: _Line
    family: Annotated[str, AfterValidator(_trainable)]
    licence: _Line
    source_lang: _Language
    target_lang: _Language
    prompt: _Line
    before: Quality
    after: Quality
    training: dict[str, Any]
    curve: list[DevLoss] = []


def export_model(name: str, path: StrPath) -> None:
    """Write a fine-tuned model, with its card and the weights to train on from."""
    folder = folder_of(name)
    manifest = _Manifest.model_validate_json((folder / MANIFEST).read_bytes())
    with written_whole(path) as file, ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
        for part in sorted(each.relative_to(folder).as_posix() for each in folder.rglob("*")):
            if part != MANIFEST and _kind_of(part) in _FILES:
                archive.write(folder / part, part)


def import_model(path: StrPath, *, name: str | None = None, overwrite: bool = False) -> ModelSummary:
    """Install an exported model, under its own name or another. If it fails, nothing is installed."""
    with staging() as folder:
        with _naming_damage(path, folder), naming_full_disk(folder.parents[1]):
            _unpack(Path(path), folder)
            about = validated(_Manifest, json.loads((folder / MANIFEST).read_bytes()))
            _keep_plain_settings(folder / _CONFIG, about.family)
            card = (folder / CARD).read_text(encoding="utf-8")
        name = name or about.name
        check_new_name(name, overwrite=overwrite)
        with _naming_damage(path, folder):
            call_in_child(partial(_load, folder))
        languages = [about.source_lang], {about.target_lang: about.prompt}
        model = Model(name, about.base, about.family, about.licence, *languages, folder)
        install(model, card, about.model_dump() | {"name": name})
    return model_summary(name)


@contextmanager
def _naming_damage(path: StrPath, folder: Path) -> Iterator[None]:
    try:
        yield
    except (LimitError, DiskFullError):
        raise
    except Exception as error:  # zip files, JSON and the runtimes share no error class
        raise InputError(f"{path} is no exported model, or is damaged: {one_line(error, folder)}") from error


def _unpack(path: Path, folder: Path) -> None:
    with path.open("rb", buffering=0) as file:
        check_archive(file, ServiceSettings().max_unpacked_bytes, path)
    with ZipFile(path) as archive:
        parts = {part.filename: part for part in archive.infolist() if not part.is_dir()}
        if unknown := [name for name in parts if _kind_of(name) not in _FILES]:
            raise InputError(f"it holds {min(unknown)[:80]!r}, which is no part of a model")
        if missing := _REQUIRED - parts.keys():
            raise InputError(f"it lacks {', '.join(sorted(missing))}")
        if len({found[0] for name in parts if (found := _IN_A_BAND.search(name))}) > MOST_BANDS:
            raise InputError(f"it holds over {MOST_BANDS} length bands")
        for name, part in parts.items():
            if (most := _FILES[_kind_of(name)]) and part.file_size > most:
                raise LimitError(f"{name} in {path} is over {most:,} bytes, which no model's is")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with archive.open(part) as packed, (folder / name).open("xb") as unpacked:
                shutil.copyfileobj(packed, unpacked)


def _keep_plain_settings(path: Path, family: str) -> None:
    plain = {
        key: value
        for key, value in json.loads(path.read_bytes()).items()
        if not key.startswith("_") and (key in _HARMLESS_TEXTS or isinstance(value, int | float | None))
    }
    path.write_text(json.dumps(plain | {"model_type": family}))


def _kind_of(name: str) -> str:
    """A file's entry in `_FILES`."""
    return _IN_A_BAND.sub("", name)


def _load(folder: Path) -> None:
    """Run in a child process, since a runtime may abort on weights that are not what they claim to be."""
    from safetensors import safe_open

    open_folder(folder / SERVED)
    safe_open(folder / WEIGHTS / "model.safetensors", "numpy")
    if (folder / PROFILE).exists():
        read_profile(folder)
