"""All that differs between families of models: their files and, for training, the names of their parts.

Serving reads this too, so nothing here imports torch.
"""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, TypeAlias

from aligner.translation.models.catalog import CONVERTED, catalog

# A Transformers Marian or T5 model. The library's annotations do not describe its parts.
Seq2Seq: TypeAlias = Any

SOURCE_TOKENIZER, TARGET_TOKENIZER, T5_TOKENIZER = "source.spm", "target.spm", "spiece.model"
SHARED_VOCABULARY, SOURCE_VOCABULARY = "shared_vocabulary.json", "source_vocabulary.json"
_TARGET_VOCABULARY = "target_vocabulary.json"


class Family:
    # Repositories hold much more, such as the weights for other frameworks.
    to_convert: tuple[str, ...] = ()
    # What is served as it comes: each file's name as served, and the names that it may come with.
    to_copy: ClassVar[Mapping[str, tuple[str, ...]]]

    @property
    def files(self) -> list[str]:
        return [*self.to_convert, *(name for names in self.to_copy.values() for name in names)]

    def missing_from(self, folder: Path) -> list[str]:
        needed = [*((name,) for name in self.to_convert), *self.to_copy.values()]
        return [" or ".join(names) for names in needed if not _first_file(folder, names)]

    def copy(self, original: Path, served: Path) -> None:
        for name, names in self.to_copy.items():
            shutil.copyfile(_first_file(original, names) or original / names[0], served / name)


class Converted(Family):
    """A CTranslate2 folder, as quickmt publishes them. It is served as it is, and cannot be trained."""

    to_copy: ClassVar = {
        "model.bin": ("model.bin",),
        "config.json": ("config.json",),
        SOURCE_VOCABULARY: (SHARED_VOCABULARY, SOURCE_VOCABULARY),
        _TARGET_VOCABULARY: (SHARED_VOCABULARY, _TARGET_VOCABULARY),
        SOURCE_TOKENIZER: ("joint.spm.model", "src.spm.model", SOURCE_TOKENIZER, T5_TOKENIZER),
        TARGET_TOKENIZER: ("joint.spm.model", "tgt.spm.model", TARGET_TOKENIZER, T5_TOKENIZER),
    }


class Trainable(Family, ABC):
    """A Transformers model, which is converted to be served."""

    decoder_depth: str  # its name in the configuration
    learning_rate: float

    @abstractmethod
    def languages(self, tokens: Mapping[str, int]) -> tuple[list[str], dict[str, str]]:
        """What a model from outside the catalog is known to read, and to write by which prompt."""

    @abstractmethod
    def layers(self, stack: Seq2Seq) -> Any:
        """Of the encoder or the decoder."""

    @abstractmethod
    def before_output(self, network: Seq2Seq, states: Any) -> tuple[Any, Any]:
        """The decoder's states as the output table takes them, and the logits' bias or None."""

    def prepare(self, network: Seq2Seq) -> None:
        """Make a network that was just loaded behave as it will when it is served."""

    def follow_vocabulary(self, network: Seq2Seq) -> None:
        """Adapt all but the embedding tables to a vocabulary that has grown."""


class Marian(Trainable):
    to_convert = (TARGET_TOKENIZER, "vocab.json", "tokenizer_config.json", "config.json", "pytorch_model.bin")
    to_copy: ClassVar = {SOURCE_TOKENIZER: (SOURCE_TOKENIZER,)}
    decoder_depth = "decoder_layers"
    learning_rate = 1e-3

    def languages(self, tokens: Mapping[str, int]) -> tuple[list[str], dict[str, str]]:
        """Those of the catalog's tags, such as `>>cmn_Hans<<`, that it has too."""
        tags = (each for model in catalog().values() for each in model.targets.items())
        return [], {lang: tag for lang, tag in tags if tag in tokens}

    def layers(self, stack: Seq2Seq) -> Any:
        return stack.layers

    def before_output(self, network: Seq2Seq, states: Any) -> tuple[Any, Any]:
        return states, network.final_logits_bias[0]

    def prepare(self, network: Seq2Seq) -> None:
        """Its decoder starts from a zero vector. Its positions are a formula, and are not saved."""
        network.get_input_embeddings().weight.data[network.config.pad_token_id] = 0
        for stack in (network.get_encoder(), network.get_decoder()):
            stack.embed_positions.requires_grad_(False)

    def follow_vocabulary(self, network: Seq2Seq) -> None:
        """Its <pad>, the last row, has moved."""
        config, old = network.config, network.final_logits_bias
        network.final_logits_bias = bias = old.new_zeros(1, config.vocab_size)
        bias[:, : old.shape[1] - 1], bias[:, -1] = old[:, :-1], old[:, -1]
        config.decoder_vocab_size = config.vocab_size
        config.pad_token_id = config.decoder_start_token_id = config.vocab_size - 1
        for stack in (network.get_encoder(), network.get_decoder()):
            stack.embed_tokens.padding_idx = config.pad_token_id


class T5(Trainable):
    to_convert = ("tokenizer.json", "tokenizer_config.json", "config.json", "model.safetensors")
    to_copy: ClassVar = {SOURCE_TOKENIZER: (T5_TOKENIZER,)}
    decoder_depth = "num_decoder_layers"
    learning_rate = 3e-3

    def languages(self, tokens: Mapping[str, int]) -> tuple[list[str], dict[str, str]]:
        like = catalog()["t5-small"]
        return like.sources, like.targets

    def layers(self, stack: Seq2Seq) -> Any:
        return stack.block

    def before_output(self, network: Seq2Seq, states: Any) -> tuple[Any, Any]:
        config = network.config
        return states * config.d_model**-0.5 if getattr(
            config, "scale_decoder_outputs", False
        ) else states, None


TRAINABLE: dict[str, Trainable] = {"marian": Marian(), "t5": T5()}  # by Transformers' `model_type`
FAMILIES: dict[str, Family] = {**TRAINABLE, CONVERTED: Converted()}


def family_of(network: Seq2Seq) -> Trainable:
    """Of a network, or of its encoder or decoder."""
    return TRAINABLE[network.config.model_type]


def _first_file(folder: Path, names: tuple[str, ...]) -> Path | None:
    return next((folder / name for name in names if (folder / name).is_file()), None)
