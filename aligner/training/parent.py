"""The model that training starts from."""

from dataclasses import dataclass
from pathlib import Path

import torch
from huggingface_hub.utils import HFValidationError, validate_repo_id
from transformers import AutoConfig, AutoModelForSeq2SeqLM, PreTrainedModel

from aligner.errors import InputError, ModelUnavailableError
from aligner.translation.catalog import Model, catalog
from aligner.translation.conversion import FILES, download, download_any, one_line
from aligner.translation.finetuned import WEIGHTS
from aligner.translation.registry import all_models


@dataclass(frozen=True)
class Parent:
    name: str
    folder: Path
    family: str
    licence: str
    prompts: dict[str, str]  # the languages that it is known to write

    def prompt_for(self, target: str) -> str:
        return self.prompts.get(target, "")

    def load(self, *, random_weights: bool = False) -> PreTrainedModel:
        # On sentences, the fused attention kernels are slower than the plain one.
        options = {"attn_implementation": "eager", "dtype": torch.float32}
        if random_weights:
            return AutoModelForSeq2SeqLM.from_config(AutoConfig.from_pretrained(self.folder), **options)
        return AutoModelForSeq2SeqLM.from_pretrained(self.folder, **options)


def find_parent(base: str | None, source: str, target: str) -> Parent:
    """`base` is a model's name, a folder or a hub id. Left out, it is the catalog's model for the pair."""
    if base is None:
        return _from_catalog(source, target)
    known = {model.repository: model for model in catalog().values()} | all_models()
    if base in known:
        return _from_model(known[base])
    folder = Path(base).expanduser()
    if not folder.is_dir():
        folder = _from_hub(base)
    if not (folder / "config.json").exists():
        raise InputError(f"{base} is no Transformers model: it has no config.json")
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if config.model_type not in FILES or not getattr(config, "share_encoder_decoder_embeddings", True):
        raise InputError(f"{base} is neither a T5 model nor a Marian model with one vocabulary")
    prompts = catalog()["t5-small"].targets if config.model_type == "t5" else {}
    return Parent(base, folder, config.model_type, "that of its base model", prompts)


def _from_catalog(source: str, target: str) -> Parent:
    suitable = [model for model in catalog().values() if (source, target) in model.pairs]
    if not suitable:
        raise InputError(
            f"No pretrained model translates {source} to {target}. Name a base model to transfer from, "
            f"best one that reads {source} or writes {target}: {', '.join(catalog())}"
        )
    return _from_model(suitable[0])


def _from_model(model: Model) -> Parent:
    try:
        folder = model.folder / WEIGHTS if model.folder else download(model)
    except Exception as error:  # the hub's client has no one error class
        raise _unavailable(model.name, error) from error
    return Parent(model.name, folder, model.family, model.licence, model.targets)


def _from_hub(base: str) -> Path:
    try:
        validate_repo_id(base)
        if "/" in base:
            return download_any(base)
    except HFValidationError:
        pass
    except Exception as error:
        raise _unavailable(base, error) from error
    raise InputError(f"{base[:80]!r} is no folder, no hub id, and none of: {', '.join(all_models())}")


def _unavailable(name: str, error: Exception) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"The base model {name} cannot be downloaded. Name another, such as t5-small, or a folder. "
        f"Cause: {one_line(error)}"
    )
