"""The BLEU term, from a gloss or from real translations. Each runs from 0 to 1."""

from functools import cache
from statistics import fmean

import numpy as np
from sacrebleu.metrics.bleu import BLEU

from aligner.arrays import Flags, Floats
from aligner.pair import Pair
from aligner.text.languages.codes import script_of

_MATCH_COSINE = 0.30

_ORDERS = 4
# sacreBLEU's own tokenizers for Japanese and Korean need MeCab.
_TOKENIZERS = {"Hans": "zh", "Hant": "zh"} | dict.fromkeys(
    ("Jpan", "Khmr", "Kore", "Laoo", "Mymr", "Thai", "Tibt"), "char"
)


def gloss_bleu(matches: tuple[Floats, Floats]) -> float:
    """How much of each side the other covers, from its tokens' best cosines there. It is no translation.

    A side's gloss is its own tokens, with an unknown mark for each that has no close match on the other side.
    """
    return fmean(bleu_of_gloss(best > _MATCH_COSINE) for best in matches)


def bleu_of_gloss(matched: Flags) -> float:
    """An n-gram of the gloss is in the reference just when it holds no unknown mark, so no text is needed."""
    correct, total, whole = [], [], matched
    for _ in range(_ORDERS):
        correct.append(int(np.count_nonzero(whole)))
        total.append(len(whole))
        whole = whole[:-1] & whole[1:]
    result = BLEU.compute_bleu(correct, total, len(matched), len(matched), "add-k", effective_order=True)
    return min(result.score / 100, 1.0)


def bleu(pair: Pair, matches: tuple[Floats, Floats], source_lang: str, target_lang: str) -> float:
    """From the pair's translations where it has any, and else from its gloss."""
    translated = translation_bleu(pair, source_lang, target_lang)
    return gloss_bleu(matches) if translated is None else translated


def translation_bleu(pair: Pair, source_lang: str, target_lang: str) -> float | None:
    """Over the directions for which the pair has a translation; None if it has neither."""
    directions = (
        (pair.source_translation, pair.target, target_lang),
        (pair.target_translation, pair.source, source_lang),
    )
    scores = [
        _metric(lang).sentence_score(hypothesis, [reference]).score / 100
        for hypothesis, reference, lang in directions
        if hypothesis and hypothesis.strip()
    ]
    return min(fmean(scores), 1.0) if scores else None


def bleu_tokenizer(lang: str) -> str:
    return _TOKENIZERS.get(script_of(lang), "13a")


@cache
def _metric(lang: str) -> BLEU:
    return BLEU(tokenize=bleu_tokenizer(lang), effective_order=True)
