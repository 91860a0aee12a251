"""Dynamic programs over a lattice: the best path, and how probable each link is."""

import numpy as np
from numba import njit

from aligner.alignment.lattice import Lattice
from aligner.arrays import Floats, Ints

# A link is worth giving when it is at least this likely to be right.
_LINK_COST = 0.3


def best_path(lattice: Lattice, scores: Floats) -> Ints:
    """The edges of the path whose scores have the highest sum."""
    path: Ints = _viterbi(lattice.tail, lattice.head, scores.astype(np.float32, copy=False))
    return path


def posteriors(lattice: Lattice, scores: Floats) -> tuple[Floats, float]:
    """Each edge's probability when paths weigh exp(their score), and the log of all paths' weight."""
    found: tuple[Floats, float] = _forward_backward(
        lattice.tail, lattice.head, scores.astype(np.float32, copy=False)
    )
    return found


def confidences(lattice: Lattice, scores: Floats) -> Floats:
    """Each link's probability. Leaving a sentence out is one link, at whichever cut it happens."""
    confidence, _ = posteriors(lattice, scores)
    for spans, other in (lattice.source, lattice.target), (lattice.target, lattice.source):
        alone = other.size == 0
        confidence[alone] = np.bincount(spans.start[alone], confidence[alone])[spans.start[alone]]
    return np.minimum(confidence, 1)


def surest_path(lattice: Lattice, confidence: Floats) -> Ints:
    """The path expected to hold the most right links."""
    return best_path(lattice, confidence - _LINK_COST)


@njit(cache=True, nogil=True)
def _viterbi(tail: Ints, head: Ints, scores: Floats) -> Ints:
    best = np.full(head.max() + 1, -np.inf)
    best[0] = 0
    arrival = np.zeros(len(best), np.int64)
    for edge in range(len(tail)):
        if best[tail[edge]] + scores[edge] > best[head[edge]]:
            best[head[edge]] = best[tail[edge]] + scores[edge]
            arrival[head[edge]] = edge
    path, node = [], len(best) - 1
    while node:
        path.append(arrival[node])
        node = tail[arrival[node]]
    return np.array(path[::-1])


@njit(cache=True, nogil=True)
def _forward_backward(tail: Ints, head: Ints, scores: Floats) -> tuple[Floats, float]:
    forward = np.full(head.max() + 1, -np.inf)
    backward = forward.copy()
    forward[0] = backward[-1] = 0
    for edge in range(len(tail)):
        forward[head[edge]] = np.logaddexp(forward[head[edge]], forward[tail[edge]] + scores[edge])
    probability = np.empty(len(tail), np.float32)
    for edge in range(len(tail) - 1, -1, -1):
        onward = scores[edge] + backward[head[edge]]
        backward[tail[edge]] = np.logaddexp(backward[tail[edge]], onward)
        probability[edge] = np.exp(forward[tail[edge]] + onward - forward[-1])
    return probability, forward[-1]
