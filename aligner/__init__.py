"""Turns bilingual text into clean sentence pairs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from aligner.errors import AlignerError, InputError, ModelUnavailableError
from aligner.pair import Pair
from aligner.version import VERSION as __version__

if TYPE_CHECKING:
    from aligner.alignment.align import align, mine
    from aligner.filtering.corpus import filter_corpus
    from aligner.filtering.filter import filter_pairs
    from aligner.translation.translate import translate

# Imported on first use, so that the command line starts at once.
_MODULES = {
    "align": "aligner.alignment.align",
    "filter_corpus": "aligner.filtering.corpus",
    "filter_pairs": "aligner.filtering.filter",
    "mine": "aligner.alignment.align",
    "translate": "aligner.translation.translate",
}

__all__ = [
    "AlignerError",
    "InputError",
    "ModelUnavailableError",
    "Pair",
    "__version__",
    "align",
    "filter_corpus",
    "filter_pairs",
    "mine",
    "translate",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
