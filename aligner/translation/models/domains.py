"""Which model's training text a text is most like, by TF-IDF against each model's profile.

A profile counts the words of the training text's sources. They are hashed, so that it spells out no text.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from aligner.arrays import Floats, Ints
from aligner.errors import ModelUnavailableError
from aligner.text.words import word_spans
from aligner.translation.models.catalog import Model

PROFILE = "profile.npy"

_BUCKETS = 1 << 18
_UNSEEN_SHARE = 3e-6  # stands for the share of a word that a profile lacks
_RARE_SHARE = 1e-4  # rarer words weigh little more
_NEAR = 0.75  # of the fit that a model's own sentences have
_HIGHEST_OWN_FIT = 5.5  # a corpus of templates fits itself better than any new text of its domain does


class _Profiles(NamedTuple):
    fits: Floats  # for each profile and word, the log of how much likelier it is there than an unseen word
    idf: Floats
    own_fits: Floats  # the mean fit of each profile's own text, with each word left out in turn
    spreads: Floats  # the standard deviation of those words' fits


def write_profile(folder: Path, sentences: Iterable[str], lang: str) -> None:
    np.save(folder / PROFILE, _counts(sentences, lang).astype(np.uint32))


def read_profile(folder: Path) -> Ints:
    try:
        counts: Ints = np.load(folder / PROFILE, mmap_mode="r")
        if counts.shape != (_BUCKETS,) or counts.dtype != np.uint32:
            raise ValueError("it has another shape")
    except (EOFError, OSError, ValueError) as error:
        raise ModelUnavailableError(f"{folder / PROFILE} is damaged: restore it or delete it") from error
    return counts


def nearest_model(models: Sequence[Model], texts: Sequence[str], lang: str) -> Model | None:
    """None if no model is near. Of equals, the first wins."""
    profiled = {each.folder: each for each in models if each.folder and (each.folder / PROFILE).exists()}
    if not profiled:
        return None
    profiles, counts = _profiles(tuple(profiled)), _counts(texts, lang)
    if not len(used := np.flatnonzero(counts)):
        return None
    fits = np.average(profiles.fits[:, used], axis=1, weights=counts[used] * profiles.idf[used])
    errors = profiles.spreads / np.sqrt(len(used))  # a short text's fit may be low by chance
    is_near = (fits > 0) & (fits + errors > _NEAR * np.minimum(profiles.own_fits, _HIGHEST_OWN_FIT))
    return list(profiled.values())[np.argmax(fits * is_near)] if is_near.any() else None


def _counts(texts: Iterable[str], lang: str) -> Ints:
    buckets = (crc32(word.encode()) % _BUCKETS for text in texts for word in _words(text.casefold(), lang))
    return np.bincount(np.fromiter(buckets, np.int32), minlength=_BUCKETS)


def _words(text: str, lang: str) -> Iterator[str]:
    """Single letters stand in where a script's words cannot be found."""
    for start, end, is_word in word_spans(text, lang):
        yield from [text[start:end]] if is_word else text[start:end]


@lru_cache(maxsize=8)  # a model's folder never changes
def _profiles(folders: tuple[Path, ...]) -> _Profiles:
    counts = np.array([read_profile(folder) for folder in folders], np.float32)
    totals = np.maximum(counts.sum(1, keepdims=True), 1)
    idf = np.log1p(1 / ((counts / totals).mean(0) + _RARE_SHARE))
    fits, left_out = (np.log1p(each / totals / _UNSEEN_SHARE) for each in (counts, np.maximum(counts - 1, 0)))
    weights = counts * idf + 1e-12  # a profile may be empty
    own_fits = np.average(left_out, axis=1, weights=weights)
    variances = np.average(np.square(left_out - own_fits[:, None]), axis=1, weights=weights)
    return _Profiles(fits, idf, own_fits, np.sqrt(variances))
