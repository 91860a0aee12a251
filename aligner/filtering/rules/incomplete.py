"""What shows that one side of a pair says more than the other."""

import numpy as np
import regex

from aligner.arrays import Floats, sigmoid
from aligner.embedding.encoder import Encoder
from aligner.pair import Pair
from aligner.scoring.fitted.storage import shipped
from aligner.text.measures import HAN_OR_KANA, ends_sentence, text_length

_INNER_END = regex.compile(
    r"[。！？।]+[”’」』）]*(?=\s*\w)|(?<=\p{Ll}{2}|[\d)”\"])[.!?؟]+[\"”’»)]*\s+(?=[\"“«]?[\p{Lu}\p{Lo}])"
)
_HAN_OR_KANA = regex.compile(f"[{HAN_OR_KANA}]")
_EDGE_TOKENS = 5
_CLOSE_COSINE = 0.33
MIN_COSINE = 0.4  # below it the sides are unrelated, not incomplete, and the score says so


def completeness(pair: Pair, matches: tuple[Floats, Floats], cosine: float, encoder: Encoder) -> float:
    """The probability that neither side is cut off or padded; 1 where there is nothing to judge by."""
    return float(sigmoid(np.array(completeness_logit(pair, matches, cosine, encoder))))


def completeness_logit(pair: Pair, matches: tuple[Floats, Floats], cosine: float, encoder: Encoder) -> float:
    fitted = shipped("completeness")
    if not fitted or not fitted.suits(encoder) or cosine < MIN_COSINE:
        return np.inf
    return float(fitted.networks["pairs"].either_way(*completeness_features(pair, matches, cosine)))


def completeness_features(
    pair: Pair, matches: tuple[Floats, Floats], cosine: float
) -> tuple[Floats, Floats, Floats]:
    """Of the pair, of its source and of its target. `matches` are the tokens' best cosines."""
    texts = pair.source.strip(), pair.target.strip()
    level = max(float(best.mean()) for best in matches)
    lengths = [text_length(text) for text in texts]
    source, target = (
        [
            np.log(lengths[side] / lengths[1 - side]),
            np.log(len(matches[side]) / len(matches[1 - side])),
            ends_sentence(texts[1 - side]) > ends_sentence(texts[side]),
            *_side(texts[side], matches[side], level),
        ]
        for side in (0, 1)
    )
    return (
        np.array([cosine, level, np.log(len(matches[0]) + len(matches[1]))]),
        np.array(source),
        np.array(target),
    )


def _side(text: str, best: Floats, level: float) -> list[float]:
    # An omission leaves one long unmatched stretch; a free translation leaves scattered gaps.
    shortfall = np.concatenate([[0], np.cumsum(0.75 * level - best)])
    opening, closing = shortfall.max(), shortfall[-1] - shortfall.min()
    anywhere = (shortfall - np.minimum.accumulate(shortfall)).max()
    ends = [found.end() * len(best) // len(text) for found in _INNER_END.finditer(text)]
    sentences = [part.mean() for part in np.split(best, ends) if len(part)]
    half = len(best) // 2
    return [
        best.mean() / (level + 0.05),
        float(np.mean(best > _CLOSE_COSINE)),
        np.sort(best)[len(best) // 4],
        *np.log1p([opening, closing, anywhere]),
        *np.array([opening, closing, anywhere]) / len(best) * 10,
        best[:_EDGE_TOKENS].mean(),
        best[-_EDGE_TOKENS:].mean(),
        best[-2:].min(),
        best[half:].mean() - best[: half + 1].mean(),
        min(sentences) / (level + 0.05),
        np.log1p(len(ends)),
        ends_sentence(text),
        bool(_HAN_OR_KANA.search(text)),
    ]
