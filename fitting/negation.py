"""Refits models/negation.npz on the tuning sets: python -m fitting.negation DATA [--cache FOLDER]"""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple
from zlib import crc32

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from aligner.arrays import Flags, Floats, Ints, normalized
from aligner.embedding.loading import load_encoder
from aligner.filtering.exact.negation import effects_of, signs_of, surplus_of, suspect_in
from aligner.filtering.rules.meaning.negations import negations_of
from aligner.scoring.fitted.network import Network, averaged
from aligner.text.languages.codes import base_language
from benchmarks.common import changes, data
from fitting.common import FOLDS, comparisons, data_folder, save, shifted

LOST_TRUE_PAIRS = 0.0035  # the share that the threshold gives up, cross-validated
SCREENED_OUT = 0.005  # the share of rejections that is given up to spare the second embedding
PROBE_SCALE, PROBE_DECAY = 10, 2e-3


class Example(NamedTuple):
    pair: tuple[str, str]
    language: str  # of the target
    is_true: bool
    fold: int


def examples(folder: Path) -> Iterator[Example]:
    chance = Random(0)
    for each in data.tuning_translations(folder):
        language, pairs = base_language(each.target_lang), each.pairs
        if each.name == "paracrawl" or not negations_of(language):
            continue
        if each.name in ("python-docs", "tico19", "tatoeba"):
            sample = chance.sample(pairs, min(len(pairs), 3000 if each.target_lang == "zh" else 500))
            pairs = [pair for pair in sample if len(pair[0]) < 300]
        wanted = 300 if each.target_lang == "zh" else 40
        for pair in pairs:
            fold = crc32(pair[0].encode()) % FOLDS
            yield Example(pair, language, True, fold)
            if wanted and (spoiled := changes.without_negation(pair, language)):
                yield from (Example(wrong, language, False, fold) for wrong in spoiled)
                wanted -= 1


def negation_counts(example: Example) -> list[int]:
    tables = negations_of("en"), negations_of(example.language)
    return [len(table.affirmations(text)) for table, text in zip(tables, example.pair, strict=True)]


def token_probes(made: list[Example]) -> list[Network]:
    """One for each fold. Both sides of a negated true pair hold a negative token, whatever word it is."""
    chance, chosen = Random(0), []
    for each in made:
        counts = negation_counts(each)
        if (any(counts) or chance.random() < 0.1) if each.is_true else sum(counts) == 1:
            chosen.append((each, counts))
    directions, is_negated, folds = [], [], []
    for (each, counts), compared in zip(chosen, comparisons([each.pair for each, _ in chosen]), strict=True):
        for tokens, count in zip(compared.sides, counts, strict=True):
            if each.is_true or not count:
                directions.append(tokens.directions)
                is_negated.append(each.is_true and any(counts))
                folds.append(each.fold)
    texts = np.repeat(np.arange(len(directions)), list(map(len, directions)))
    joined = np.concatenate(directions)
    return [
        token_probe(joined, texts, np.array(is_negated), np.array(folds) != fold) for fold in range(FOLDS)
    ]


def token_probe(directions: Floats, texts: Ints, is_negated: Flags, is_seen: Flags) -> Network:
    """A text's odds of being negated are the sum of its tokens' odds."""
    weight, bias = (
        torch.zeros(directions.shape[1], requires_grad=True),
        torch.tensor(-4.0, requires_grad=True),
    )
    optimizer = torch.optim.LBFGS([weight, bias], max_iter=40, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        odds = (torch.from_numpy(directions) @ weight * PROBE_SCALE + bias).clamp(max=30).exp()
        log_odds = torch.zeros(len(is_negated)).index_add(0, torch.from_numpy(texts), odds).log()
        wanted = torch.tensor(is_negated[is_seen]).float()
        total = torch.nn.functional.binary_cross_entropy_with_logits(log_odds[is_seen], wanted)
        total = total + PROBE_DECAY * weight @ weight
        total.backward()
        return total

    optimizer.step(loss)
    return Network.linear(weight.detach().numpy() * PROBE_SCALE, bias.item())


def regression(features: Floats, is_true: Flags) -> Network:
    mean, spread = features.mean(axis=0), features.std(axis=0)
    model = LogisticRegression(C=0.3, max_iter=500).fit((features - mean) / spread, is_true)
    weight = model.coef_[0] / spread
    return Network.linear(weight, model.intercept_[0] - weight @ mean)


def fit(made: list[Example]) -> dict[str, Network]:
    doubted = [each for each in made if surplus_of(each.pair, ("en", each.language))]
    suspects = [
        (each, compared, suspect)
        for each, compared in zip(doubted, comparisons([each.pair for each in doubted]), strict=True)
        if (suspect := suspect_in(compared, ("en", each.language)))
    ]
    affirmed = dict(load_encoder().embed([suspect.affirmed for *_, suspect in suspects]))
    shifts = [
        compared.sides[suspect.surplus.side].embedding.vector - affirmed[number].vector
        for number, (_, compared, suspect) in enumerate(suspects)
    ]
    sentences, tokens = Network.linear(normalized(np.mean(shifts, axis=0))), token_probes(made)
    signs, effects = [], []
    for number, (each, compared, suspect) in enumerate(suspects):
        probes = {"tokens": tokens[each.fold], "sentences": sentences}
        signs.append(list(signs_of(suspect, compared, probes).values()))
        effects.append(list(effects_of(suspect, compared, affirmed[number]).values()))
    features = np.hstack([signs, effects])
    is_true, folds = (
        np.array([getattr(each, name) for each, *_ in suspects]) for name in ("is_true", "fold")
    )
    held_out = np.zeros(len(suspects))
    for fold in range(FOLDS):
        held_out[folds == fold] = regression(features[folds != fold], is_true[folds != fold])(
            features[folds == fold]
        )
    true_pairs = sum(each.is_true for each in made)
    threshold = np.sort(held_out[is_true])[round(LOST_TRUE_PAIRS * true_pairs)]
    print(
        f"caught: {(held_out[~is_true] < threshold).sum() / (len(made) - true_pairs):.1%}, at {threshold:.2f}"
    )
    pairs = shifted(regression(features, is_true), -threshold)
    screen = regression(np.array(signs), is_true)
    screen = shifted(screen, -np.quantile(screen(np.array(signs))[held_out < threshold], 1 - SCREENED_OUT))
    print(f"true suspects that are embedded again: {np.mean(screen(np.array(signs))[is_true] <= 0):.1%}")
    return {"screen": screen, "pairs": pairs, "tokens": averaged(tokens), "sentences": sentences}


if __name__ == "__main__":
    with data_folder(__doc__) as folder:
        save("negation", fit(list(examples(folder))))
