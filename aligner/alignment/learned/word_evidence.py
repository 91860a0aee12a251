"""What the words say about each candidate link: how well each side's are explained by the other's."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from aligner.alignment.learned.token_window import (
    CONTEXT,
    MAX_SENTENCE_TOKENS,
    Resemblance,
    Window,
    resemblances,
    window,
)
from aligner.alignment.search.candidates import MAX_SENTENCES
from aligner.alignment.search.lattice import Lattice, Spans
from aligner.alignment.search.side import Side
from aligner.arrays import Floats, Ints, running_total
from aligner.runtime import hardware
from aligner.runtime.progress import Progress

_BLOCK_TOKENS = 1200
_EDGE_TOKENS = 4
_UNTRANSLATED_SHARE = 0.3  # of words, as in IBM Model 1's null word
_LINK_COLUMNS, _SENTENCE_COLUMNS = 27, 3
WEAKEST = slice(20, 22)  # the link columns that hold the first two of its weakest sentence's


class Evidence(NamedTuple):
    links: Floats  # a row for each candidate
    sentences: Floats  # a row for each sentence: its best support in any candidate


def word_evidence(links: Lattice, source: Side, target: Side, progress: Progress) -> list[Evidence]:
    """For the source and for the target. Works block by block, so the cost is linear in the text."""

    def examine(block: Lattice) -> list[tuple[int, Evidence]]:
        rows, columns = window(source, block.source), window(target, block.target)
        forward, backward = resemblances(rows, columns)
        return [
            (rows.first, _one_way(forward, rows, columns)),
            (columns.first, _one_way(backward, columns, rows)),
        ]

    found = [
        Evidence(
            np.zeros((len(links), _LINK_COLUMNS), np.float32),
            np.zeros((len(side), _SENTENCE_COLUMNS), np.float32),
        )
        for side in (source, target)
    ]
    sizes = [np.clip(side.token_counts, 1, MAX_SENTENCE_TOKENS) for side in (source, target)]
    done = 0
    with ThreadPoolExecutor(hardware.cores()) as pool:
        for parts in pool.map(examine, links.blocks(sizes[0], sizes[1], _BLOCK_TOKENS)):
            for whole, (first, part) in zip(found, parts, strict=True):
                whole.links[done : done + len(part.links)] = part.links
                support = whole.sentences[first : first + len(part.sentences)]
                np.maximum(support, part.sentences, out=support)
            done += len(part.links)
            progress("Comparing words", done, len(links))
    return found


def _one_way(table: Resemblance, own: Window, other: Window) -> Evidence:
    """Arrays here have an entry for each token of each candidate, one candidate after another."""
    tokens, others = _token_spans(own), _token_spans(other)
    link, token, first = tokens.members()
    low, high = other.spans.start[link], other.spans.stop[link]
    position, size, other_size = token - tokens.start[link], tokens.size[link], others.size[link]

    affinity = running_total(table.affinity.T)
    evidence = np.log(
        _UNTRANSLATED_SHARE
        + (1 - _UNTRANSLATED_SHARE) * (affinity[high, token] - affinity[low, token]) / other_size
    )
    match = running_total(table.match.T)
    inside = match[high, token] - match[low, token]
    before = match[low, token] - match[np.maximum(low - CONTEXT, 0), token]
    after = match[np.minimum(high + CONTEXT, len(match) - 1), token] - match[high, token]

    choices = np.minimum(low[:, None] + np.arange(other.spans.size.max()), high[:, None] - 1)
    closest = choices[np.arange(len(token)), table.best[token[:, None], choices].argmax(axis=1)]
    best, best_at = table.best[token, closest], table.best_at[token, closest] - others.start[link]
    padded = np.pad(table.best, ((0, 0), (1, 1)))
    rival = np.maximum(padded[token, low], padded[token, high + 1])
    shift = (position + 0.5) / size - (best_at + 0.5) / other_size
    opening, closing = np.exp(-position / _EDGE_TOKENS), np.exp((position + 1 - size) / _EDGE_TOKENS)

    def total(values: Floats) -> Floats:
        return np.add.reduceat(values, first)

    # The same, for each sentence of each candidate: every one must earn its place.
    of_link, sentence, first_sentence = own.spans.members()
    length = np.diff(own.offsets)[sentence]
    starts = running_total(length)[:-1]
    its_evidence, its_inside, its_outside, its_best = (
        np.add.reduceat(values, starts) for values in (evidence, inside, before + after, best)
    )
    supports = np.column_stack(
        [its_evidence / length - np.log(_UNTRANSLATED_SHARE), its_inside / length, its_best / length]
    )
    sentences = np.zeros((len(own.offsets) - 1, _SENTENCE_COLUMNS))
    np.maximum.at(sentences, sentence, supports)
    is_inner = sentence > own.spans.start[of_link]

    so_far = np.cumsum(evidence) - (np.cumsum(evidence) - evidence)[first][link]
    last_tokens, first_tokens = (
        (own.tokens[tokens.start + step[0]], other.tokens[others.start + step[1]])
        for step in ((tokens.size - 1, others.size - 1), (0, 0))
    )
    columns = [
        *(total(values) / scale for values, scale in ((evidence, 20), (inside, 10), (before + after, 4))),
        *(total(values) / tokens.size for values in (evidence, inside, before + after, best)),
        total(np.maximum(rival - best, 0)) / 2,
        # Word order: matches should lie near the diagonal, and the edges should match the edges.
        *(total(inside * values) / (total(inside) + 1) for values in (shift, np.abs(shift))),
        *(total(edge * evidence) / _EDGE_TOKENS for edge in (opening, closing)),
        total(opening * before),
        total(closing * after),
        total(opening * inside * np.exp(-best_at / 6)),
        total(closing * inside * np.exp((best_at + 1 - other_size) / 6)),
        *(np.einsum("ij,ij->i", *ends) for ends in (first_tokens, last_tokens)),
        # The worst beginning and the worst end: a clause that belongs to the neighbouring link.
        np.log1p(np.maximum(-np.minimum.reduceat(so_far, first), 0)),
        np.log1p(np.maximum(np.maximum.reduceat(so_far, first), 0) - total(evidence)),
        *(
            np.minimum.reduceat(values, first_sentence)
            for values in (supports[:, 0], supports[:, 1], np.log1p(its_inside))
        ),
        np.maximum.reduceat(its_outside / (its_inside + its_outside + 0.5), first_sentence),
        # An inner sentence break should find some counterpart, if only a comma.
        *(np.add.reduceat(best[starts + step] * is_inner, first_sentence) for step in (-1, 0)),
        _cheapest_split(table.match, own, other),
    ]
    return Evidence(np.column_stack(columns), sentences)


def _token_spans(side: Window) -> Spans:
    start: Ints = side.offsets[side.spans.start]
    return Spans(start, side.offsets[side.spans.stop] - start)


def _cheapest_split(match: Floats, own: Window, other: Window) -> Floats:
    """The log of the fewest matches that cutting a many-to-many link in two would sever; else 0."""
    area = running_total(running_total(match)[own.offsets].T).T
    top, bottom, left, right = own.spans.start, own.spans.stop, other.spans.start, other.spans.stop
    severed = np.full(len(top), np.inf)
    for down in range(1, MAX_SENTENCES - 2):
        for across in range(1, MAX_SENTENCES - 1 - down):
            row, column = np.minimum(top + down, bottom), np.minimum(left + across, right)
            above = area[row, right] - area[top, right] - area[row, column] + area[top, column]
            below = area[bottom, column] - area[row, column] - area[bottom, left] + area[row, left]
            severed = np.where((row < bottom) & (column < right), np.minimum(severed, above + below), severed)
    return np.where(np.isfinite(severed), np.log(severed + 0.1), 0)
