"""A pair's scores, from its two texts alone."""

from aligner.embedding.encoder import Embedding, Encoder
from aligner.pair import Pair
from aligner.scoring.bleu import gloss_bleu, translation_bleu
from aligner.scoring.fused import Scores, Weights, cosine_similarity, manhattan_similarity
from aligner.scoring.tokens import centred


def score_pair(
    pair: Pair,
    source: Embedding,
    target: Embedding,
    encoder: Encoder,
    weights: Weights,
    langs: tuple[str, str],
) -> Scores:
    bleu = translation_bleu(pair, *langs)
    if bleu is None:
        bleu = gloss_bleu(
            centred(source.tokens, encoder.token_mean), centred(target.tokens, encoder.token_mean)
        )
    vectors = source.vector, target.vector
    return Scores.of(weights, bleu, float(cosine_similarity(*vectors)), float(manhattan_similarity(*vectors)))
