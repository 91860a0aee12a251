"""Fitting the learned method's networks to gold links, as a semi-Markov conditional random field."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np
import torch

from aligner.alignment.learned.method import Learned, fitted_scores
from aligner.alignment.learned.training_examples import Example, Piece, pieces
from aligner.alignment.methods import by_words, learned_method
from aligner.alignment.search.decoder import confidences, posteriors, surest_path
from aligner.arrays import Floats
from aligner.embedding.loading import load_encoder
from aligner.errors import InputError
from aligner.formats.gold import GoldDocument
from aligner.runtime.progress import Progress, silent
from aligner.scoring.fitted.network import Network, averaged
from aligner.scoring.fitted.storage import Fitted
from aligner.scoring.fitted.trainable import TrainableNetwork

Networks = dict[str, Network]

FOLDS = 5
_STEPS = 900
_LEARNING_RATE = 0.004
_WEIGHT_DECAY = 1.2
_DROPOUT = 0.1
_DAMAGED_WEIGHT = 0.35
_RECUT_WEIGHTS = 0.8, 0.4  # of sentences cut at other clauses, and of sentences run together
_MARGIN = 2.0  # by which a gold link is to beat a wrong one
_FORBIDDEN = 30.0
_NEGLIGIBLE = 1e-8  # Smaller gradients end as denormal numbers, which are slow.
_SCALES = np.arange(0.3, 1.25, 0.05)


def fit_weights(
    sets: Sequence[Sequence[GoldDocument]],
    *,
    from_scratch: bool = False,
    depth: int | None = None,
    progress: Progress = silent,
) -> Fitted:
    """Weights for the present encoder, and for `fast` where the encoder has a word table.

    Where there are weights already, they are adapted unless `from_scratch`.
    """
    encoder, present = load_encoder(), None if from_scratch else learned_method()
    if present and depth:
        raise InputError("a layer can be chosen only when fitting from scratch")
    depth = present.fitted.depth if present else depth
    fitted = Fitted({}, encoder.name, encoder.token_mean, depth)
    full = present or Learned(encoder, fitted)
    networks = {}
    for method in filter(None, (full, by_words(full))):
        # Networks that the present weights lack are not begun here: a few hundred links are too few for that.
        if method.networks or not present:
            examples = [list(pieces(documents, method.new_store, progress)) for documents in sets]
            for name, network in fit(examples, method.networks, progress).items():
                networks[method.stored_as(name)] = network
    return replace(fitted, networks=networks)


def fit(
    sets: Sequence[Sequence[Piece]], base: Networks | None = None, progress: Progress = silent
) -> Networks:
    """Each set counts alike, whatever its size. With `base`, what is learned is a correction to it.

    One pair of networks is fitted for each fold. Their mean is returned, scaled so that confidence is
    calibrated on the pieces that each had not seen.
    """
    if sum(map(len, sets)) < FOLDS:
        raise InputError("there are too few gold links to fit on; a few hundred are needed")
    numbered = [
        [(number % FOLDS, piece) for number, piece in enumerate(each, sum(map(len, sets[:at])))]
        for at, each in enumerate(sets)
    ]
    members, loss = [], np.zeros(len(_SCALES))
    for fold in range(FOLDS):
        seen = [kept for each in numbered if (kept := [piece for number, piece in each if number != fold])]
        members.append(train_once(seen, base, seed=fold))
        for each in numbered:
            for piece in (piece for number, piece in each if number == fold):
                scores = fitted_scores(members[-1], piece.whole.lattice, piece.whole.features)
                loss += [_confidence_loss(piece.whole, scores * scale) / len(each) for scale in _SCALES]
        progress("Fitting", fold + 1, FOLDS)
    return {
        name: averaged([member[name] for member in members], _SCALES[loss.argmin()]) for name in members[0]
    }


@torch.random.fork_rng([])
def train_once(sets: Sequence[Sequence[Piece]], base: Networks | None, seed: int) -> Networks:
    chance = Random(seed)
    torch.manual_seed(seed)
    sample = [
        example.features for each in sets for piece in each[:8] for example in (piece.whole, *piece.damaged)
    ]
    rows = np.concatenate([way for each in sample for way in each.both_ways(slice(None, None, 5))])
    links = TrainableNetwork(rows, 32, dropout=_DROPOUT, feature_dropout=_DROPOUT)
    skips = TrainableNetwork(np.concatenate([each.skips for each in sample]), 16)
    parameters = [*links.parameters(), *skips.parameters()]
    # A correction starts from nothing and stays small, since it is fitted on little.
    steps = min(_STEPS, 8 * sum(map(len, sets))) if base else _STEPS
    optimizer = torch.optim.AdamW(parameters, _LEARNING_RATE, betas=(0.9, 0.99), weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _LEARNING_RATE, total_steps=steps, pct_start=0.1, cycle_momentum=False
    )

    def learn_from(example: Example, weight: float) -> None:
        lattice, features = example.lattice, example.features
        outputs = [links(features.both_ways()).sum(0), skips(features.skips)]
        scores = lattice.edge_values(*(output.detach().numpy() for output in outputs))
        if base:
            scores += fitted_scores(base, lattice, features)
        # The gradient: how often the model uses each edge, less how often it does when held to the gold.
        used = posteriors(lattice, scores + _MARGIN * example.wrong)
        gradient = weight * (used - posteriors(lattice, scores - _FORBIDDEN * example.wrong))
        gradient[np.abs(gradient) < _NEGLIGIBLE] = 0
        by_sentence = np.bincount(lattice.skipped, gradient[~lattice.two_sided], len(features.skips))
        torch.autograd.backward(
            outputs, [torch.tensor(part).float() for part in (gradient[lattice.two_sided], by_sentence)]
        )

    for step in range(steps):
        optimizer.zero_grad()
        piece = chance.choice(sets[step % len(sets)])
        learn_from(piece.whole, 1.0)
        for example, weight in zip(piece.recut, _RECUT_WEIGHTS, strict=True):
            learn_from(example, weight)
        for example in chance.sample(piece.damaged, min(2, len(piece.damaged))):
            learn_from(example, _DAMAGED_WEIGHT)
        torch.nn.utils.clip_grad_norm_(parameters, 100.0)
        optimizer.step()
        schedule.step()
    trained = {"links": links.frozen(), "skips": skips.frozen()}
    for name, network in (base or {}).items():
        trained[name] = averaged([trained[name], network.widened(len(trained[name].hidden_weight))], 2)
    return trained


def _confidence_loss(example: Example, scores: Floats) -> float:
    """The log loss of the confidences that a user would see."""
    confidence = confidences(example.lattice, scores)
    path, gold = surest_path(example.lattice, confidence), set(example.gold)
    is_right = [link in gold for link in example.lattice[path].links()]
    return float(-np.log(np.where(is_right, confidence[path], 1 - confidence[path]).clip(1e-4)).mean())
