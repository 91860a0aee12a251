"""All that the whole encoder measures in a batch of pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from aligner.arrays import sigmoid
from aligner.embedding.encoder import Encoder
from aligner.embedding.store import EmbeddingStore
from aligner.filtering.criteria import Criteria
from aligner.filtering.evidence import Marks, Objections
from aligner.filtering.exact.comparison import Comparison, compare
from aligner.filtering.exact.negation import Suspect, belonging, surplus_of, suspect_of
from aligner.filtering.exact.networks import MIN_COSINE, log_odds
from aligner.filtering.exact.unmatched import longest_omission, unmatched_words
from aligner.pair import Pair
from aligner.runtime.progress import Progress
from aligner.scoring.bleu import bleu
from aligner.scoring.fitted.network import Network
from aligner.scoring.fitted.storage import shipped
from aligner.scoring.fused import Scores
from aligner.text.languages.codes import base_language


class Measures(NamedTuple):
    scores: Scores
    quality: float | None
    objections: Objections  # of the rules that need the encoder
    unmatched: Marks = ([], [])
    estimated: bool = False


def networks_for(encoder: Encoder, name: str = "exact_filter") -> dict[str, Network]:
    """None at all for an encoder that they are not fitted to."""
    fitted = shipped(name)
    return fitted.networks if fitted and fitted.suits(encoder) else {}


def measure(
    pairs: Sequence[Pair],
    criteria: Criteria,
    langs: tuple[str, str],
    store: EmbeddingStore,
    progress: Progress,
) -> list[Measures]:
    store.add((text.strip() for pair in pairs for text in (pair.source, pair.target)), progress)
    networks = (
        networks_for(store.encoder),
        networks_for(store.encoder, "negation") if criteria.rules.negation else {},
    )
    measurer = _Measurer(criteria, langs, store, *networks)
    suspects = [measurer.suspect(pair) for pair in pairs]
    store.add(suspect.affirmed for suspect in suspects if suspect)
    return list(map(measurer.measures, pairs, suspects))


@dataclass(frozen=True)
class _Measurer:
    criteria: Criteria
    langs: tuple[str, str]
    store: EmbeddingStore
    networks: dict[str, Network]
    negation_networks: dict[str, Network]

    def suspect(self, pair: Pair) -> Suspect | None:
        if not self.negation_networks:
            return None
        languages = base_language(self.langs[0]), base_language(self.langs[1])
        surplus = surplus_of((pair.source, pair.target), languages)
        return suspect_of(surplus, compared) if surplus and (compared := self._compared(pair)) else None

    def measures(self, pair: Pair, suspect: Suspect | None) -> Measures:
        rules, compared = self.criteria.rules, self._compared(pair)
        if not compared:
            return Measures(Scores.of(self.criteria.weights, 0, 0, 0), 0.0 if self.networks else None, {})
        parts = bleu(pair, compared.matches, *self.langs), compared.cosine, compared.manhattan
        scores = Scores.of(self.criteria.weights, *parts)
        unmatched = (
            unmatched_words(compared.source, self.langs[0]),
            unmatched_words(compared.target, self.langs[1]),
        )
        if not self.networks:
            return Measures(scores, None, {}, unmatched)
        complete, quality = sigmoid(np.array(log_odds(compared, self.langs, self.networks))).tolist()
        objections: Objections = {}
        if rules.incomplete and complete < rules.incomplete.min_probability:
            objections["incomplete"] = longest_omission(compared)
        if rules.negation and suspect and compared.cosine >= MIN_COSINE:
            belongs = belonging(suspect, compared, self.store[suspect.affirmed], self.negation_networks)
            quality *= belongs
            if belongs < rules.negation.min_probability:
                objections["negation"] = suspect.marks
        return Measures(scores, quality, objections, unmatched)

    def _compared(self, pair: Pair) -> Comparison | None:
        """None where a side has no tokens."""
        source, target = self.store[pair.source.strip()], self.store[pair.target.strip()]
        if not (len(source.ids) and len(target.ids)):
            return None
        return compare((pair.source, pair.target), (source, target), self.store.encoder)
