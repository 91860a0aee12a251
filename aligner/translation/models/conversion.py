"""From a model on the hub to a CTranslate2 folder in the cache."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from aligner.errors import ModelUnavailableError
from aligner.runtime.model_cache import build_once, cache_folder
from aligner.runtime.progress import Progress
from aligner.runtime.writing import naming_full_disk
from aligner.translation.models.catalog import Model
from aligner.translation.models.families import FAMILIES, TRAINABLE, Family
from aligner.translation.models.finetuned import SERVED

TARGET_TOKENS = "vmap.txt"  # where a model has it, CTranslate2 writes only the tokens that it allows

_HUB_TIMEOUT_SECONDS = 10


def converted_folder(model: Model) -> Path:
    return model.folder / SERVED if model.folder else cache_folder("translators-1", model.repository)


def convert_once(model: Model, progress: Progress) -> Path:
    if model.folder:
        return converted_folder(model)

    def build(folder: Path) -> None:
        progress(f"downloading {model.name}", 0, 1)
        original, family = download(model), FAMILIES[model.family]
        progress(f"downloading {model.name}", 1, 1)
        progress(f"converting {model.name}", 0, 1)
        try:
            if family.to_convert:
                _convert(original, folder)
        except ChildProcessError as error:
            raise ModelUnavailableError(
                f"{original} cannot be converted ({error}). "
                f"If it is damaged, delete {original.parents[1]} to have it downloaded again."
            ) from error
        family.copy(original, folder)
        progress(f"converting {model.name}", 1, 1)

    return build_once(converted_folder(model), build)


def download(model: Model) -> Path:
    family = FAMILIES[model.family]
    return _downloaded(model.repository, family) or _download(model.repository, family.files)


def download_any(repository: str) -> Path:
    """A model to train, from outside the catalog."""
    return _download(repository, [name for family in TRAINABLE.values() for name in family.files])


def _downloaded(repository: str, family: Family) -> Path | None:
    from huggingface_hub import HfApi

    with suppress(FileNotFoundError):
        cached = Path(
            HfApi().snapshot_download(repository, allow_patterns=family.files, local_files_only=True)
        )
        if not family.missing_from(cached):
            return cached
    return None


def _download(repository: str, files: list[str]) -> Path:
    from huggingface_hub import HfApi, constants

    hub = HfApi()
    # The download itself would wait for minutes on a network that drops packets.
    hub.model_info(repository, timeout=_HUB_TIMEOUT_SECONDS)
    with naming_full_disk(Path(constants.HF_HUB_CACHE), "HF_HUB_CACHE"):
        return Path(hub.snapshot_download(repository, allow_patterns=files))


def _convert(original: Path, folder: Path) -> None:
    """In a process of its own, so that torch never takes up the server's memory."""
    # A converter that outlives a killed parent must not write into the next one's output.
    with TemporaryDirectory(dir=folder) as scratch, naming_full_disk(folder.parent, "ALIGNER_CACHE"):
        output = Path(scratch, "model")
        converter = [sys.executable, "-P", "-m", "ctranslate2.converters.transformers"]
        options = ["--model", str(original), "--output_dir", str(output), "--quantization", "int8"]
        done = subprocess.run([*converter, *options], capture_output=True, text=True, errors="replace")
        if done.returncode:
            last_line = done.stderr.strip().rpartition("\n")[2]
            raise ChildProcessError(f"conversion ended with status {done.returncode}: {last_line}")
        for path in list(output.iterdir()):
            path.rename(folder / path.name)
