"""The fusion method: among the length model's candidates, the path with the best fused scores wins."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from aligner.alignment.search.candidates import Shortlist, composed
from aligner.alignment.search.decoder import best_path
from aligner.alignment.search.lattice import Lattice
from aligner.alignment.search.side import Side
from aligner.arrays import Floats, Ints, around
from aligner.embedding.encoder import Encoder
from aligner.embedding.store import EmbeddingStore
from aligner.pair import Pair
from aligner.runtime.progress import Progress
from aligner.scoring.bleu import bleu
from aligner.scoring.fused import Weights, cosine_similarity, manhattan_similarity
from aligner.scoring.tokens import best_matches, centred
from aligner.text.sentences.splitting import join_sentences

# From a link's fused score to its log-odds. A merged link replaces several, so its score counts for more.
_PER_SCORE, _PER_SCORE_AND_MERGE = 8.8, 2.7
_PER_LINK, _PER_MERGE, _PER_LENGTH_COST = -4.1, -3.0, -1.05
# Leaving a sentence out is dear among good links, and cheap in an untranslated passage.
_PER_SKIP_AND_SCORE_NEARBY = -1.4
_SENTENCES_AT_ONCE = 48
_NO_MEAN = np.zeros(1, np.float32)  # The store has taken it out already.


@dataclass(frozen=True)
class Fusion:
    encoder: Encoder
    weights: Weights
    langs: tuple[str, str]
    translations: tuple[Mapping[int, str], Mapping[int, str]] = ({}, {})  # of each side's sentences, by id

    name = "fusion"

    def new_store(self) -> EmbeddingStore:
        return EmbeddingStore(self.encoder)

    def scores(self, candidates: Shortlist, progress: Progress) -> Floats:
        two_sided = candidates.lattice.two_sided
        links = candidates.lattice[two_sided]
        # Only the weights' proportions move links.
        fused = (
            self.weights.fuse(*self._parts(links, candidates.source, candidates.target, progress).T)
            * Weights().total
            / self.weights.total
        )
        log_odds = (
            fused * (_PER_SCORE + _PER_SCORE_AND_MERGE * links.merges) + _PER_LINK + _PER_MERGE * links.merges
        )
        log_odds += _PER_LENGTH_COST * candidates.length_cost[two_sided]
        nearby = []
        for spans, side in (links.source, candidates.source), (links.target, candidates.target):
            best, (link, sentence, _) = np.zeros(len(side)), spans.members()
            np.maximum.at(best, sentence, fused[link])
            nearby.append(around(best, 2, 2))
        return candidates.lattice.edge_values(log_odds, _PER_SKIP_AND_SCORE_NEARBY * np.concatenate(nearby))

    def path(self, lattice: Lattice, scores: Floats, confidence: Floats) -> Ints:
        return best_path(lattice, scores)

    def _parts(self, links: Lattice, source: Side, target: Side, progress: Progress) -> Floats:
        """Each candidate's BLEU, cosine and Manhattan similarity, composed from its sentences."""
        tokens = lru_cache(4 * _SENTENCES_AT_ONCE)(lambda text: centred(source.store.tokens(text), _NO_MEAN))
        rows: list[tuple[float, float, float]] = []
        for block in links.blocks(
            np.ones(len(source), int), np.ones(len(target), int), budget=_SENTENCES_AT_ONCE
        ):
            u, v = (
                np.take(*composed(*side), axis=0) for side in ((source, block.source), (target, block.target))
            )
            bleus = []
            for spans in zip(block.source.slices(), block.target.slices(), strict=True):
                texts = source.texts[spans[0]], target.texts[spans[1]]
                matches = best_matches(*(np.concatenate([tokens(text) for text in side]) for side in texts))
                bleus.append(bleu(self._pair(source, target, *spans), matches, *self.langs))
            rows += zip(bleus, cosine_similarity(u, v), manhattan_similarity(u, v), strict=True)
            progress("Comparing words", len(rows), len(links))
        return np.array(rows, np.float32).reshape(-1, 3)

    def _pair(self, source: Side, target: Side, rows: slice, columns: slice) -> Pair:
        texts, translations = [], []
        for side, span, given in zip((source, target), (rows, columns), self.translations, strict=True):
            texts.append(join_sentences(side.texts[span]))
            translations.append(join_sentences(given.get(index, "") for index in side.ids[span]))
        return Pair(texts[0], texts[1], None, *translations)
