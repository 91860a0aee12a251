"""Dynamic programs over a lattice: the best path, and how probable each link is.

Sentences left out of both sides could be passed in many orders, and a long gap would win by their number.
So a path remembers its last step, and takes a gap's source sentences first.
"""

import numpy as np

from aligner.alignment.search.lattice import Lattice, Step
from aligner.arrays import Floats, Ints
from aligner.runtime.kernels import kernel

# A link is worth giving when it is at least this likely to be right.
_LINK_COST = 0.45


def best_path(lattice: Lattice, scores: Floats) -> Ints:
    """The edges of the path whose scores have the highest sum."""
    path: Ints = _viterbi(
        lattice.tail, lattice.head, lattice.step, scores.astype(np.float32), _transitions(0)
    )
    return path


def posteriors(lattice: Lattice, scores: Floats, gap_cost: float = 0) -> Floats:
    """Each edge's probability when paths weigh exp(their score, less `gap_cost` for each gap)."""
    found: Floats = _forward_backward(
        lattice.tail, lattice.head, lattice.step, scores.astype(np.float32), _transitions(gap_cost)
    )
    return found


def confidences(lattice: Lattice, scores: Floats) -> Floats:
    """Each link's probability. Leaving a sentence out is one link, at whichever cut it happens."""
    confidence, alone = posteriors(lattice, scores), ~lattice.two_sided
    confidence[alone] = np.bincount(lattice.skipped, confidence[alone])[lattice.skipped]
    return np.minimum(confidence, 1)


def surest_path(lattice: Lattice, confidence: Floats) -> Ints:
    """The path expected to hold the most right links, where a link with one side counts half."""
    return best_path(lattice, (confidence - _LINK_COST) * np.where(lattice.two_sided, 1, 0.5))


def _transitions(gap_cost: float) -> Floats:
    """What is added to the score when the row's kind of step is followed by the column's."""
    table = np.zeros((len(Step), len(Step)))
    table[Step.LINK, Step.LINK + 1 :] = -gap_cost
    table[Step.SKIP_TARGET, Step.SKIP_SOURCE] = -np.inf
    return table


@kernel
def _viterbi(tail: Ints, head: Ints, step: Ints, scores: Floats, transitions: Floats) -> Ints:
    best = np.full((head.max() + 1, len(transitions)), -np.inf)
    best[0, 0] = 0
    arrival, previous = np.full(best.shape, -1, np.int32), np.full(len(tail), -1, np.int32)
    for edge in range(len(tail)):
        for last in range(len(transitions)):
            score = best[tail[edge], last] + transitions[last, step[edge]] + scores[edge]
            if score > best[head[edge], step[edge]]:
                best[head[edge], step[edge]] = score
                arrival[head[edge], step[edge]], previous[edge] = edge, arrival[tail[edge], last]
    path = [arrival[-1, best[-1].argmax()]]
    while previous[path[-1]] >= 0:
        path.append(previous[path[-1]])
    return np.array(path[::-1])


@kernel
def _forward_backward(tail: Ints, head: Ints, step: Ints, scores: Floats, transitions: Floats) -> Floats:
    forward = np.full((head.max() + 1, len(transitions)), -np.inf)
    backward = forward.copy()
    forward[0, 0] = backward[-1] = 0
    through = np.empty(len(tail))
    for edge in range(len(tail)):
        entering = -np.inf
        for last in range(len(transitions)):
            entering = _add(entering, forward[tail[edge], last] + transitions[last, step[edge]])
        through[edge] = entering + scores[edge]
        forward[head[edge], step[edge]] = _add(forward[head[edge], step[edge]], through[edge])
    for edge in range(len(tail) - 1, -1, -1):
        onward = backward[head[edge], step[edge]]
        through[edge] += onward
        for last in range(len(transitions)):
            backward[tail[edge], last] = _add(
                backward[tail[edge], last], transitions[last, step[edge]] + scores[edge] + onward
            )
    probability: Floats = np.exp(through - backward[0, 0]).astype(np.float32)
    return probability


@kernel
def _add(one: float, other: float) -> float:
    """Of two logarithms. Most terms are too small to count, and are spared the exponential."""
    low, high = min(one, other), max(one, other)
    return high + float(np.log1p(np.exp(low - high))) if low > high - 20 else high
