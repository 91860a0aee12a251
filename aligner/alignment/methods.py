"""Which method aligns, given the encoder and the weights at hand."""

from pathlib import Path

from aligner.alignment.learned.method import Learned
from aligner.alignment.options import MethodName
from aligner.embedding.loading import first_layers, load_encoder
from aligner.errors import InputError
from aligner.runtime.settings import current_settings
from aligner.scoring.fitted.storage import read_fitted, shipped


def learned_method(
    method: MethodName | None = None, fitted: str | Path | None = None, encoder_name: str | None = None
) -> Learned | None:
    """None where fusion is to align: because it is asked for, or the encoder has no fitted weights."""
    if method == "fusion":
        return None
    encoder, path = load_encoder(encoder_name), fitted or current_settings().fitted
    weights = read_fitted(Path(path)) if path else shipped("alignment")
    if weights and weights.suits(encoder) and "links" in weights.networks:
        return Learned(first_layers(encoder, weights.depth), weights)
    if path:
        raise InputError(f"{path} holds no alignment weights for the encoder {encoder.name}")
    if method == "learned":
        raise InputError(
            f"{encoder.name} has no fitted weights: use the method fusion, or fit some with `aligner fit`"
        )
    return None


def prepare() -> None:
    """Download, convert and load all that aligning and filtering need."""
    learned_method()
