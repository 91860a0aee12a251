"""py3langid, unpacked once into the cache: mapping its tables is instant, and unpacking them is not."""

from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from aligner.runtime.model_cache import build_once, cache_folder, naming_damage

NO_LANGUAGE = "zxx"  # the model's label for codes, lists of names and the like
_LABELS = {"nb": "no", "fil": "tl", "ki": "kik"}
_CODES = {"tl": "fil", "kik": "ki"}
_PARTS = ("weights", "priors", "labels", "moves", "rows", "features")


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_DIR, MODEL_FILE, LanguageIdentifier
    from py3langid.modelio import load_model

    packed = MODEL_DIR / MODEL_FILE

    def unpack(folder: Path) -> None:
        weights, *others = load_model(packed)
        # As float32, or rows are converted on every call.
        for name, part in zip(_PARTS, [weights.astype(np.float32), *others], strict=True):
            # Through memory, since NumPy's own writing does not tell a full disk from other failures.
            table = BytesIO()
            np.save(table, np.asarray(part))
            (folder / f"{name}.npy").write_bytes(table.getbuffer())

    folder = build_once(cache_folder("languages-v1", f"py3langid-{packed.stat().st_size}"), unpack)
    with naming_damage(folder):
        weights, priors, labels, moves, rows, features = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _PARTS
        )
        return LanguageIdentifier(
            weights,
            priors,
            labels.tolist(),
            moves.data,
            features.tolist(),
            norm_probs=True,
            tk_row=rows.tolist(),
        )


@cache
def _known() -> frozenset[str]:
    return frozenset(_model().labels)


def prepare() -> None:
    _model()


def knows(language: str) -> bool:
    return _LABELS.get(language, language) in _known()


def best_guess(text: str) -> str:
    label: str = _model().classify(text)[0]
    return _CODES.get(label, label)


def probabilities(text: str) -> dict[str, float]:
    """Each language's probability, the likeliest first."""
    return {_CODES.get(label, label): probability for label, probability in _model().rank(text)}
