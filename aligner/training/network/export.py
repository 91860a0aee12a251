"""From a network in memory to the files that are served."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ctranslate2.converters import TransformersConverter
from ctranslate2.specs import TransformerEncoderModelSpec
from transformers import GenerationConfig

from aligner.training.data.vocabulary import Vocabulary
from aligner.translation.models.conversion import TARGET_TOKENS
from aligner.translation.models.families import SOURCE_TOKENIZER, Seq2Seq
from aligner.translation.models.finetuned import SERVED, WEIGHTS
from aligner.translation.models.tokenizer import END, PAD, UNKNOWN


def export(network: Seq2Seq, vocabulary: Vocabulary, folder: Path) -> None:
    """The weights in full, to train on from, and their int8 conversion."""
    weights, served = save_weights(network, vocabulary, folder), folder / SERVED
    _Converter(weights, vocabulary).convert(str(served), quantization="int8")
    for name in (SOURCE_TOKENIZER, TARGET_TOKENS):
        if (weights / name).exists():
            shutil.copyfile(weights / name, served / name)


def save_weights(network: Seq2Seq, vocabulary: Vocabulary, folder: Path) -> Path:
    network.generation_config = GenerationConfig.from_model_config(network.config)
    network.save_pretrained(weights := folder / WEIGHTS)
    vocabulary.save(weights)
    return weights


def export_encoder(network: Seq2Seq, vocabulary: Vocabulary, served: Path) -> None:
    """The int8 conversion of the encoder alone."""
    with TemporaryDirectory(dir=served.parent) as scratch:
        weights = save_weights(network, vocabulary, Path(scratch))
        _EncoderConverter(weights, vocabulary).convert(str(served), quantization="int8")


class _Converter(TransformersConverter):  # type: ignore[misc]
    """It stands in for the tokenizer too, of which the conversion needs only the tokens."""

    bos_token, eos_token, unk_token, pad_token = None, END, UNKNOWN, PAD

    def __init__(self, weights: Path, vocabulary: Vocabulary) -> None:
        super().__init__(str(weights))
        self._vocabulary = vocabulary

    def load_tokenizer(self, *_: Any, **__: Any) -> "_Converter":
        return self

    def get_vocab(self) -> dict[str, int]:
        return self._vocabulary.ids

    def convert_ids_to_tokens(self, index: int) -> str:
        return self._vocabulary.tokens[index]


class _EncoderConverter(_Converter):
    def _load(self) -> TransformerEncoderModelSpec:
        spec = TransformerEncoderModelSpec(super()._load().encoder)
        spec.register_vocabulary(
            self._vocabulary.tokens[: spec.get_vocabulary_size()]
        )  # Marian's <pad> is gone
        return spec
