"""py3langid, loaded on first use: it takes a second."""

from functools import cache
from typing import Any

import numpy as np

NO_LANGUAGE = "zxx"  # the model's label for codes, lists of names and the like
_LABELS = {"nb": "no", "fil": "tl", "ki": "kik"}
_CODES = {"tl": "fil", "kik": "ki"}


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    model.nb_ptc = model.nb_ptc.astype(np.float32)  # or float16 rows are converted on every call
    return model


@cache
def _known() -> frozenset[str]:
    return frozenset(_model().labels)


def knows(language: str) -> bool:
    return _LABELS.get(language, language) in _known()


def best_guess(text: str) -> str:
    label: str = _model().classify(text)[0]
    return _CODES.get(label, label)


def probabilities(text: str) -> dict[str, float]:
    """Each language's probability, the likeliest first."""
    return {_CODES.get(label, label): probability for label, probability in _model().rank(text)}
