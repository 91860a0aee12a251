"""Refits models/exact_filter.npz on the tuning sets: python -m fitting.exact_filter DATA [--cache FOLDER]

It holds the networks for completeness and for quality. Each reads the outputs of those before it, and is
fitted to outputs for pairs that those have not seen.
"""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from aligner.arrays import Flags, Floats, Ints
from aligner.filtering.exact.features import describe, ending
from aligner.filtering.exact.networks import MIN_COSINE, bounded, language_fits
from aligner.scoring.fitted.network import Network, averaged
from aligner.scoring.fitted.trainable import both_ways
from benchmarks.common import data, noise
from fitting.common import FOLDS, classifier, comparisons, data_folder, save, shifted
from fitting.filter_examples import RUN, Example, examples, is_good, quality_weights

# Log odds in a pair's favour. Losing a true pair is worse than keeping a cut one.
BENEFIT_OF_THE_DOUBT = 3.1
SET_WEIGHTS = {"ntrex": 2, "wmt22": 2, "mac": 1.5, "paracrawl": 0.5, "tatoeba": 0.4}
SHORT_WORDS, HALVED_PAIRS = 4, 1500


def chosen_examples(folder: Path) -> list[Example]:
    made = [each for number, each in enumerate(examples(folder)) if each.kind != "neighbour" or number % 2]
    short = [pair for pair in data.python_docs(folder, tuning=True) if len(pair[0].split()) <= SHORT_WORDS]
    made += [
        Example(*pair, "true", "short", ("en", "zh"), number // RUN) for number, pair in enumerate(short)
    ]
    made += halved(folder)
    return [each for each, weight in zip(made, quality_weights(made), strict=True) if weight]


def halved(folder: Path) -> Iterator[Example]:
    """Chinese that is cut off and closed with a full stop is the hardest to see, so there is more of it."""
    chance = Random(0)
    for each in data.tuning_translations(folder):
        if each.target_lang.startswith("zh") and each.name in ("wmt22", "ntrex", "tico19"):
            for number, (source, target) in list(enumerate(each.pairs))[:HALVED_PAIRS]:
                closed = noise.closed(noise.cut(target, chance.uniform(0.4, 0.65)), target)
                for kind, text in (("true", target), ("closed", closed)):
                    yield Example(source, text, kind, each.name, ("en", each.target_lang), number // RUN)


def cross_fitted(
    fit: Callable[[Flags], Network], apply: Callable[[Network, Flags], Floats], folds: Ints
) -> tuple[Network, Floats]:
    """The mean of the folds' networks, and each example's output from the one that has not seen it."""
    networks = [fit(folds != fold) for fold in range(FOLDS)]
    outputs = np.concatenate([apply(network, folds == fold) for fold, network in enumerate(networks)])
    return averaged(networks), outputs[folds.argsort(kind="stable").argsort()]


def completeness_weight(example: Example) -> float:
    """A crawl's bad pairs may well be complete. Interface strings vary most, and are easily lost."""
    if example.kind in ("A", "L"):
        return 0
    if example.kind == "true" and example.origin in ("django", "short"):
        return 4
    return SET_WEIGHTS.get(example.origin, 1)


def ending_probe(endings: Floats, kinds: np.ndarray) -> Network:
    """The side that is cut is always the second."""
    broken, whole = endings[np.isin(kinds, ["cut", "closed"]), 1], endings[kinds == "true"]
    vectors = np.concatenate([broken, whole[:, 1], whole[::2, 0]], dtype=np.float32)
    model = LogisticRegression(C=3, tol=3e-4).fit(vectors, np.arange(len(vectors)) < len(broken))
    return Network.linear(model.coef_[0], model.intercept_[0])


def described(made: list[Example]) -> list[tuple[Any, ...]]:
    return [
        (
            *describe(compared).arrays(),
            np.array([ending(side) for side in compared.sides], np.float16),
            [list(fit.values()) for fit in language_fits(compared, each.langs)],
            compared.cosine,
        )
        for each, compared in zip(made, comparisons([each[:2] for each in made]), strict=True)
    ]


def fit(made: list[Example], rows: list[tuple[Any, ...]]) -> dict[str, Network]:
    shared, source, target, endings, languages, cosines = map(np.array, zip(*rows, strict=True))
    kinds, good = np.array([each.kind for each in made]), is_good(made)
    folds = np.array([each.group % FOLDS for each in made])

    probe, breaks_off = cross_fitted(
        lambda seen: ending_probe(endings[seen], kinds[seen]),
        lambda network, unseen: network(endings[unseen].astype(np.float32)),
        folds,
    )
    source, target = np.c_[source, breaks_off[:, 0]], np.c_[target, breaks_off[:, 1]]

    both = both_ways(shared, source, target).astype(np.float32)
    weights = np.array(list(map(completeness_weight, made))) * (cosines >= MIN_COSINE)
    completeness, complete = cross_fitted(
        lambda seen: shifted(
            classifier(both, good, weights * seen, 0.15, steps=2500), BENEFIT_OF_THE_DOUBT / 2
        ),
        lambda network, unseen: network(both[:, unseen]).sum(axis=0),
        folds,
    )

    shared = np.c_[shared, list(map(bounded, complete))]
    both = both_ways(shared, np.c_[source, languages[:, 0]], np.c_[target, languages[:, 1]]).astype(
        np.float32
    )
    quality = classifier(both, good, quality_weights(made), 0.5)
    return {"ending": probe, "completeness": completeness, "quality": quality}


if __name__ == "__main__":
    with data_folder(__doc__) as folder:
        chosen = chosen_examples(folder)
        save("exact_filter", fit(chosen, described(chosen)))
