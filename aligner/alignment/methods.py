"""Which method aligns, given the encoder and the weights at hand."""

from dataclasses import replace
from pathlib import Path

from aligner.alignment.learned.method import Learned
from aligner.alignment.options import MethodName
from aligner.embedding.loading import first_layers, load_encoder
from aligner.embedding.word_table import load_word_table
from aligner.errors import InputError
from aligner.runtime.settings import current_settings
from aligner.scoring.fitted.storage import read_fitted, shipped


def learned_method(
    method: MethodName | None = None,
    fitted: str | Path | None = None,
    encoder_name: str | None = None,
    *,
    fast: bool = False,
) -> Learned | None:
    """None where fusion is to align: because it is asked for, or the encoder has no fitted weights.

    Weights with no networks for word vectors find the same links with `fast` as without it.
    """
    if method == "fusion":
        return None
    encoder, path = load_encoder(encoder_name), fitted or current_settings().fitted
    weights = read_fitted(Path(path)) if path else shipped("alignment")
    if weights and weights.suits(encoder) and "links" in weights.networks:
        full = Learned(encoder, weights)
        return quick if fast and (quick := by_words(full)) and quick.networks else full
    if path:
        raise InputError(f"{path} holds no alignment weights for the encoder {encoder.name}")
    if method == "learned":
        raise InputError(
            f"{encoder.name} has no fitted weights: use the method fusion, or fit some with `aligner fit`"
        )
    return None


def by_words(method: Learned) -> Learned | None:
    """The same method, reading word vectors. None where its encoder has no word table."""
    try:
        return replace(method, word_table=load_word_table(method.whole_encoder))
    except InputError:
        return None


def prepare() -> None:
    """Download, convert and load all that aligning and filtering need."""
    if method := learned_method():
        first_layers(method.whole_encoder, method.fitted.depth)
