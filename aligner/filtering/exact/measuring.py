"""All that the whole encoder measures in a batch of pairs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from aligner.arrays import sigmoid
from aligner.embedding.blas import one_blas_thread
from aligner.embedding.encoder import Encoder
from aligner.embedding.store import EmbeddingStore
from aligner.filtering.criteria import Criteria
from aligner.filtering.evidence import Marks, Objections
from aligner.filtering.exact.comparison import Comparison, compare
from aligner.filtering.exact.negation import belonging, plainly_belongs, suspect_in
from aligner.filtering.exact.networks import log_odds
from aligner.filtering.exact.unmatched import longest_omission, unmatched_words
from aligner.pair import Pair
from aligner.runtime.progress import Progress
from aligner.scoring.bleu import translation_bleu
from aligner.scoring.fitted.network import Network
from aligner.scoring.fitted.storage import shipped
from aligner.scoring.fused import Scores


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


@one_blas_thread()
def measure(
    pairs: Sequence[Pair],
    criteria: Criteria,
    langs: tuple[str, str],
    store: EmbeddingStore,
    progress: Progress,
) -> list[Measures]:
    """Each pair is measured while the encoder works on the others."""
    networks, measured, suspects = networks_for(store.encoder), {}, {}
    rule, negation_networks = criteria.rules.negation, networks_for(store.encoder, "negation")
    for index in _as_embedded(pairs, store, progress):
        compared = _compared(pairs[index], store)
        measured[index] = _measures(pairs[index], compared, criteria, langs, networks)
        suspect = suspect_in(compared, langs) if rule and negation_networks and compared else None
        if suspect and compared and not plainly_belongs(suspect, compared, negation_networks):
            suspects[index] = suspect
    store.add(suspect.affirmed for _, suspect in sorted(suspects.items()))
    for index, suspect in suspects.items():
        compared = _compared(pairs[index], store)  # Keeping each would take too much memory.
        assert rule and compared
        belongs = belonging(suspect, compared, store[suspect.affirmed], negation_networks)
        measured[index] = measured[index]._replace(quality=(measured[index].quality or 0) * belongs)
        if belongs < rule.min_probability:
            measured[index].objections["negation"] = suspect.marks
    return [measured[index] for index in range(len(pairs))]


def _as_embedded(pairs: Sequence[Pair], store: EmbeddingStore, progress: Progress) -> Iterator[int]:
    """Each pair's position, once the store has both its sides."""
    users: defaultdict[str, list[int]] = defaultdict(list)
    for index, pair in enumerate(pairs):
        users[pair.source.strip()].append(index)
        users[pair.target.strip()].append(index)
    lacking = [2] * len(pairs)
    for text in store.adding(users, progress):
        for index in users[text]:
            lacking[index] -= 1
            if not lacking[index]:
                yield index


def _compared(pair: Pair, store: EmbeddingStore) -> Comparison | None:
    """None where a side has no tokens."""
    source, target = store[pair.source.strip()], store[pair.target.strip()]
    if not (len(source.ids) and len(target.ids)):
        return None
    return compare((pair.source, pair.target), (source, target), store.encoder)


def _measures(
    pair: Pair,
    compared: Comparison | None,
    criteria: Criteria,
    langs: tuple[str, str],
    networks: dict[str, Network],
) -> Measures:
    if not compared:
        return Measures(Scores.of(criteria.weights, 0, 0, 0), 0.0 if networks else None, {})
    translated = translation_bleu(pair, *langs)
    bleu = compared.gloss if translated is None else translated
    scores = Scores.of(criteria.weights, bleu, compared.cosine, compared.manhattan)
    unmatched = unmatched_words(compared.source, langs[0]), unmatched_words(compared.target, langs[1])
    if not networks:
        return Measures(scores, None, {}, unmatched)
    complete, quality = sigmoid(np.array(log_odds(compared, langs, networks))).tolist()
    rule = criteria.rules.incomplete
    objections = (
        {"incomplete": longest_omission(compared)} if rule and complete < rule.min_probability else {}
    )
    return Measures(scores, quality, objections, unmatched)
