"""Encoders by name: converted on first use, and loaded once."""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from threading import Lock, Timer
from weakref import WeakValueDictionary

from aligner.embedding.backends import Backend, Int8Backend, LibraryBackend
from aligner.embedding.encoder import Encoder
from aligner.embedding.layout import CACHE_KIND, Manifest, int8_backend, read_tokenizer
from aligner.errors import InputError, ModelUnavailableError
from aligner.runtime.child_process import call_in_child
from aligner.runtime.model_cache import build_once, cache_folder, naming_damage
from aligner.runtime.settings import current_settings

# A truncated copy repeats the word table, which is most of LaBSE, and loads again in a fraction of a second.
_TRUNCATED_KEPT_SECONDS = 5

_loading = Lock()
_truncated: WeakValueDictionary[tuple[Encoder, int], Encoder] = WeakValueDictionary()


def load_encoder(name: str | None = None) -> Encoder:
    """`name` is a sentence-transformers model or folder; ALIGNER_ENCODER by default."""
    name = name or current_settings().encoder
    with _loading:
        return _load(name, cache_folder(CACHE_KIND, name))


def first_layers(encoder: Encoder, depth: int | None) -> Encoder:
    """The same encoder stopped after `depth` layers, with its tokens' mean as the sentence vector."""
    if depth is None:
        return encoder
    if not isinstance(encoder.backend, Int8Backend):
        raise InputError(f"{encoder.name} cannot be converted to int8, so it cannot be stopped at a layer.")
    with _loading:
        truncated = _truncated[encoder, depth] = _truncated.get((encoder, depth)) or _truncate(encoder, depth)
    holder = Timer(_TRUNCATED_KEPT_SECONDS, lambda: truncated)
    holder.daemon = True
    holder.start()
    return truncated


@cache
def _load(name: str, folder: Path) -> Encoder:
    build_once(folder, lambda partial: _convert("convert", name, partial))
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


def _truncate(encoder: Encoder, depth: int) -> Encoder:
    folder = Path(f"{cache_folder(CACHE_KIND, encoder.name)}-{encoder.revision[:8]}-layers{depth}")
    whole = encoder.name, encoder.revision, encoder.tokenizer, encoder.frame
    build_once(folder, lambda partial: _convert("convert_first_layers", *whole, depth, partial))
    with naming_damage(folder):
        manifest, means = Manifest.read(folder)
        backend = int8_backend(folder, manifest, {})
    return replace(
        encoder, backend=backend, token_mean=means["token_mean"], sentence_mean=means["sentence_mean"]
    )


def _convert(function: str, name: str, *arguments: object) -> None:
    """Never brings torch into this process: on macOS, its OpenMP library and faiss's abort together."""
    function = f"aligner.embedding.conversion:{function}"
    if sys.modules.get("torch"):  # a child would only spend seconds on importing it again
        resolve_name(function)(name, *arguments)
        return
    try:
        call_in_child(function, name, *arguments)
    except ChildProcessError as error:
        raise ModelUnavailableError(
            f"The encoder {name} could not be converted: {error}. Check that there is enough free memory."
        ) from error
