"""The model that training starts from."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForSeq2SeqLM

from aligner.errors import InputError, ModelUnavailableError
from aligner.runtime.model_cache import one_line
from aligner.training.data.vocabulary import Vocabulary, read_vocabulary
from aligner.translation.models.catalog import Model, catalog
from aligner.translation.models.conversion import TARGET_TOKENS, download, download_any
from aligner.translation.models.families import TRAINABLE, Seq2Seq
from aligner.translation.models.finetuned import SERVED, WEIGHTS
from aligner.translation.models.registry import all_models


@dataclass(frozen=True)
class Parent:
    name: str
    folder: Path
    family: str
    licence: str
    sources: list[str]  # the languages that it is known to read
    prompts: dict[str, str]  # and to write

    @property
    def config(self) -> Any:
        return AutoConfig.from_pretrained(self.folder)

    @property
    def vocabulary(self) -> Vocabulary:
        return read_vocabulary(self.folder, self.config.vocab_size)

    @property
    def has_shortlist(self) -> bool:
        return self.folder.name == WEIGHTS and (self.folder.parent / SERVED / TARGET_TOKENS).exists()

    @property
    def encoder_layers(self) -> int:
        return int(self.config.num_hidden_layers)

    @property
    def decoder_layers(self) -> int:
        return int(getattr(self.config, TRAINABLE[self.family].decoder_depth))

    def check_layers(self, frozen: int, kept: int | None) -> None:
        if frozen > self.encoder_layers:
            raise InputError(f"Cannot freeze {frozen} layers: the encoder has {self.encoder_layers}")
        if kept and kept > self.decoder_layers:
            raise InputError(f"Cannot keep {kept} layers: the decoder has {self.decoder_layers}")

    def load(self, *, random_weights: bool = False) -> Seq2Seq:
        # On sentences, the fused attention kernels are slower than the plain one.
        options: dict[str, Any] = {"attn_implementation": "eager", "dtype": torch.float32}
        if random_weights:
            network = AutoModelForSeq2SeqLM.from_config(self.config, **options)  # type: ignore[no-untyped-call]
        else:
            network = AutoModelForSeq2SeqLM.from_pretrained(self.folder, **options)
        TRAINABLE[self.family].prepare(network)
        return network


def find_parent(base: str | None, source: str, target: str) -> Parent:
    """`base` is a model's name, a folder or a hub id. Left out, it is the catalog's model for the pair."""
    if base is None:
        return _from_catalog(source, target)
    known = {model.repository: model for model in catalog().values()} | all_models()
    if base in known:
        return parent_of(known[base])
    folder = Path(base).expanduser()
    if not folder.is_dir():
        folder = _from_hub(base)
    if not (folder / "config.json").exists():
        raise InputError(f"{base} is no Transformers model: it has no config.json")
    if (folder / "model.bin").exists():
        raise InputError(f"{base} is a CTranslate2 folder, which can translate but cannot be trained")
    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if config.model_type not in TRAINABLE or not getattr(config, "share_encoder_decoder_embeddings", True):
        raise InputError(f"{base} is neither a T5 model nor a Marian model with one vocabulary")
    languages = TRAINABLE[config.model_type].languages(read_vocabulary(folder, config.vocab_size).ids)
    return Parent(base, folder, config.model_type, "that of its base model", *languages)


def _from_catalog(source: str, target: str) -> Parent:
    trainable = {name: model for name, model in catalog().items() if model.family in TRAINABLE}
    suitable = [model for model in trainable.values() if (source, target) in model.pairs]
    if not suitable:
        raise InputError(
            f"No pretrained model translates {source} to {target}. Name a base model to transfer from, "
            f"best one that reads {source} or writes {target}: {', '.join(trainable)}",
            fields=["base"],
        )
    return parent_of(suitable[0])


def parent_of(model: Model) -> Parent:
    if model.family not in TRAINABLE:
        raise InputError(
            f"{model.name} comes only as a CTranslate2 folder, which can translate but cannot be trained",
            fields=["base"],
        )
    try:
        folder = model.folder / WEIGHTS if model.folder else download(model)
    except Exception as error:  # the hub's client has no one error class
        raise _unavailable(model.name, error) from error
    return Parent(model.name, folder, model.family, model.licence, model.sources, model.targets)


def _from_hub(base: str) -> Path:
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", base):
        raise InputError(f"{base[:80]!r} is no folder, no hub id, and none of: {', '.join(all_models())}")
    try:
        return download_any(base)
    except Exception as error:
        raise _unavailable(base, error) from error


def _unavailable(name: str, error: Exception) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"The base model {name} cannot be downloaded. Name another, such as t5-small, or a folder. "
        f"Cause: {one_line(error)}"
    )
