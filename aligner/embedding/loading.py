"""Encoders by name: converted on first use, and loaded once."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

from tokenizers import Tokenizer

from aligner.embedding.backends import Backend, Int8Backend, LibraryBackend
from aligner.embedding.encoder import Encoder, Frame
from aligner.embedding.layout import CACHE_KIND, Manifest, int8_backend, read_tokenizer
from aligner.errors import InputError, ModelUnavailableError
from aligner.runtime.child_process import call_in_child
from aligner.runtime.loaded_models import loaded
from aligner.runtime.model_cache import build_once, cache_folder, naming_damage
from aligner.runtime.settings import current_settings

# A truncated copy repeats the token embeddings, which are most of LaBSE, and loads again in a moment.
_TRUNCATED_KEPT_SECONDS = 5


def load_encoder(name: str | None = None) -> Encoder:
    """`name` is a sentence-transformers model or folder; ALIGNER_ENCODER by default."""
    name = name or current_settings().encoder
    folder = cache_folder(CACHE_KIND, name)
    return loaded((name, folder), partial(_load, name, folder))


def first_layers(encoder: Encoder, depth: int | None) -> Encoder:
    """The same encoder stopped after `depth` layers, with its tokens' mean as the sentence vector."""
    if depth is None:
        return encoder
    if not isinstance(encoder.backend, Int8Backend):
        raise InputError(f"{encoder.name} cannot be converted to int8, so it cannot be stopped at a layer.")
    folder = Path(f"{cache_folder(CACHE_KIND, encoder.name)}-{encoder.revision[:8]}-layers{depth}")
    return loaded((encoder.name, folder), partial(_truncate, encoder, depth, folder), _TRUNCATED_KEPT_SECONDS)


def _load(name: str, folder: Path) -> Encoder:
    build_once(folder, lambda into: _with_torch(name, partial(_convert, name, into)))
    backend: Backend | None
    with naming_damage(folder), ThreadPoolExecutor(1) as pool:
        manifest, arrays = Manifest.read(folder)
        loading = pool.submit(int8_backend, folder, manifest, arrays) if manifest.pooling else None
        tokenizer, backend = read_tokenizer(folder), loading.result() if loading else None
    if backend is None:
        from aligner.embedding.conversion import load_original

        backend = LibraryBackend(load_original(name, manifest.revision))
    means = arrays["token_mean"], arrays["sentence_mean"]
    return Encoder(name, manifest.revision, tokenizer, manifest.frame, backend, *means)


def _truncate(encoder: Encoder, depth: int, folder: Path) -> Encoder:
    whole = encoder.name, encoder.revision, encoder.tokenizer, encoder.frame
    build_once(
        folder, lambda into: _with_torch(encoder.name, partial(_convert_first_layers, whole, depth, into))
    )
    with naming_damage(folder):
        manifest, means = Manifest.read(folder)
        backend = int8_backend(folder, manifest, {})
    return replace(
        encoder, backend=backend, token_mean=means["token_mean"], sentence_mean=means["sentence_mean"]
    )


def _convert(name: str, folder: Path) -> None:
    from aligner.embedding.conversion import convert

    convert(name, folder)


def _convert_first_layers(whole: tuple[str, str, Tokenizer, Frame], depth: int, folder: Path) -> None:
    from aligner.embedding.conversion import convert_first_layers

    convert_first_layers(*whole, depth, folder)


def _with_torch(name: str, convert: Callable[[], None]) -> None:
    """Never brings torch into this process: on macOS, its OpenMP library and faiss's abort together."""
    if sys.modules.get("torch"):  # a child would only spend seconds on importing it again
        convert()
        return
    try:
        call_in_child(convert)
    except ChildProcessError as error:
        raise ModelUnavailableError(
            f"The encoder {name} could not be converted: {error}. Check that there is enough free memory."
        ) from error
