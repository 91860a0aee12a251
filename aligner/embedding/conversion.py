"""A sentence-transformers model into the cache, as int8 where that gives the same vectors.

This is the only part of embedding that needs torch or the network.
"""

import logging
import shutil
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np
import torch
from ctranslate2.converters import TransformersConverter
from huggingface_hub.constants import HF_HUB_CACHE
from sentence_transformers import SentenceTransformer
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from aligner.arrays import Floats
from aligner.embedding.backends import LibraryBackend
from aligner.embedding.encoder import Embedding, Encoder, Frame
from aligner.embedding.layout import Manifest, int8_backend, read_tokenizer, write_tokenizer
from aligner.errors import InputError, ModelUnavailableError
from aligner.runtime import hardware
from aligner.runtime.model_cache import fingerprint, one_line
from aligner.runtime.writing import DiskFullError, naming_full_disk

log = logging.getLogger(__name__)

_MIN_COSINE_WITH_ORIGINAL = 0.99


def load_original(name: str, revision: str | None = None, device: str | None = None) -> SentenceTransformer:
    device, revision = device or hardware.torch_device(), None if Path(name).is_dir() else revision
    try:
        with naming_full_disk(Path(HF_HUB_CACHE), "HF_HOME"):
            model: SentenceTransformer = SentenceTransformer(name, revision=revision, device=device)
    except DiskFullError:
        raise
    except Exception as error:  # the hub, its HTTP client and the file system each have their own
        raise ModelUnavailableError(
            f"The encoder {name} could not be loaded ({one_line(error)}). Connect to huggingface.co "
            "once, or set ALIGNER_ENCODER to a folder that holds a sentence-transformers model."
        ) from error
    return model


def convert(name: str, folder: Path) -> None:
    log.info("Preparing the encoder %s. This happens once.", name)
    model: Any = load_original(name, device="cpu")
    _save_tokenizer(model, folder)
    tokenizer = read_tokenizer(folder)
    revision = None if Path(name).is_dir() else model.model_card_data.base_model_revision
    manifest = Manifest(revision=revision or fingerprint(name), frame=_frame(model, tokenizer))

    original = Encoder(name, manifest.revision, tokenizer, manifest.frame, LibraryBackend(model))
    expected = _embed_reference(original)
    arrays = _means(expected)
    try:
        pooling, squashed, dense = _head(model)
        candidate = replace(manifest, pooling=pooling, squashed=squashed)
        _save_int8(model, folder / "int8")
        converted = replace(original, backend=int8_backend(folder, candidate, dense))
        cosine = np.mean(
            [found.vector @ expected[index].vector for index, found in _embed_reference(converted).items()]
        )
        if not cosine >= _MIN_COSINE_WITH_ORIGINAL:
            raise ValueError(f"int8 vectors have a cosine of only {cosine:.3f} with the original's")
        manifest, arrays = candidate, arrays | dense
    except (ValueError, KeyError, AttributeError, AssertionError) as reason:
        log.warning("%s will run through sentence-transformers, which is slower: %s", name, reason)
        shutil.rmtree(folder / "int8", ignore_errors=True)
    manifest.save(folder, arrays)


def convert_first_layers(
    name: str, revision: str, tokenizer: Tokenizer, frame: Frame, depth: int, folder: Path
) -> None:
    """CTranslate2 returns only a model's last layer, so a middle one needs a truncated copy."""
    log.info("Preparing the first %d layers of %s. This happens once.", depth, name)
    model: Any = load_original(name, revision, device="cpu")
    config = model[0].auto_model.config
    if not 1 <= depth <= config.num_hidden_layers:
        raise InputError(f"{name} has layers 1 to {config.num_hidden_layers}, and no layer {depth}")
    config.num_hidden_layers = depth
    _save_int8(model, folder / "int8")
    manifest = Manifest(revision, frame, pooling="own")
    truncated = Encoder(name, revision, tokenizer, frame, int8_backend(folder, manifest, {}))
    manifest.save(folder, _means(_embed_reference(truncated)))


def _embed_reference(encoder: Encoder) -> dict[int, Embedding]:
    return dict(
        encoder.embed((files("aligner.models") / "reference_sentences.txt").read_text("utf-8").splitlines())
    )


def _means(embeddings: dict[int, Embedding]) -> dict[str, Floats]:
    return {
        "token_mean": np.concatenate([each.tokens for each in embeddings.values()]).mean(axis=0),
        "sentence_mean": np.mean([each.vector for each in embeddings.values()], axis=0),
    }


def _save_tokenizer(model: Any, folder: Path) -> None:
    tokenizer = Tokenizer.from_str(getattr(model.tokenizer, "backend_tokenizer", model.tokenizer).to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if isinstance(tokenizer.model, models.WordPiece):
        # WordPiece gives up on a longer run, which in Thai is an ordinary sentence.
        longest = Regex(f".{{1,{tokenizer.model.max_input_chars_per_word}}}")
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
            [tokenizer.pre_tokenizer, pre_tokenizers.Split(longest, "isolated")]
        )
    write_tokenizer(tokenizer, folder)


def _frame(model: Any, tokenizer: Tokenizer) -> Frame:
    is_static = isinstance(model.tokenizer, Tokenizer)
    probe = tokenizer.encode("a", add_special_tokens=not is_static)
    own = [position for position, sequence in enumerate(probe.sequence_ids) if sequence is not None]
    prompt = model.prompts.get(model.default_prompt_name, "").strip()
    before = probe.ids[: own[0]] + tokenizer.encode(prompt, add_special_tokens=False).ids
    after = probe.ids[own[-1] + 1 :]
    return Frame(before, after, int(min(model.max_seq_length or 512, 512)) - len(before) - len(after))


def _head(model: Any) -> tuple[str, list[bool], dict[str, Floats]]:
    """The pooling mode, which dense layers end in tanh, and their weights."""
    pooling = model[1].get_config_dict()["pooling_mode"] if len(model) > 1 else None
    if pooling not in ("cls", "mean"):
        raise ValueError(f"its pooling is {pooling}")
    layers = [module for module in list(model)[2:] if type(module).__name__ != "Normalize"]
    arrays = {}
    for index, layer in enumerate(layers):
        linear = layer.linear
        bias = torch.zeros(linear.out_features) if linear.bias is None else linear.bias
        arrays[f"weight{index}"] = linear.weight.detach().float().numpy()
        arrays[f"bias{index}"] = bias.detach().float().numpy()
    return pooling, [isinstance(layer.activation_function, torch.nn.Tanh) for layer in layers], arrays


def _save_int8(model: Any, folder: Path) -> None:
    network = model[0].auto_model

    class Converter(TransformersConverter):  # type: ignore[misc]
        """Converts the model that is already in memory."""

        def load_model(self, model_class: type, *args: object, **options: object) -> object:
            if isinstance(network, model_class):
                return network
            # RoBERTa-style loaders expect a classifier around the network.
            with torch.device("meta"):
                wrapper = model_class(network.config)
            setattr(wrapper, wrapper.base_model_prefix, network)
            return wrapper

        def load_tokenizer(self, *args: object, **options: object) -> object:
            return model.tokenizer

    network.config.save_pretrained(folder)
    Converter(str(folder)).convert(str(folder), quantization="int8", force=True)
    # The model is given ids, and half a million token names would double its loading time.
    (folder / "vocabulary.json").write_text('["unused"]')
