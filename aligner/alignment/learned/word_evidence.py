"""What the words say about each candidate link: how well each side's are explained by the other's."""

from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from aligner.alignment.learned.link_words import LINK, SUPPORT_COLUMNS, Records, explained
from aligner.alignment.learned.token_window import MAX_SENTENCE_TOKENS, Window, compare, window
from aligner.alignment.search.lattice import Lattice
from aligner.alignment.search.side import Side
from aligner.arrays import Floats, Ints
from aligner.runtime import hardware
from aligner.runtime.kernels import kernel
from aligner.runtime.progress import Progress

_BLOCK_TOKENS = 1200
_CUT_REACHES = 9, 30  # tokens


class SideEvidence(NamedTuple):
    links: Records  # a `LINK` for each candidate
    support: Floats  # a row for each sentence: its best `SUPPORT_COLUMNS` in any candidate


class Evidence(NamedTuple):
    source: SideEvidence
    target: SideEvidence
    # The matches around each candidate's ends, by [candidate, end and reach, source part, target part].
    # Part 0 is the tokens before that end, and part 1 those after it. A true cut has few across it.
    at_cuts: Floats


def word_evidence(links: Lattice, source: Side, target: Side, progress: Progress) -> Evidence:
    """Works block by block, so the cost is linear in the text."""

    def examine(block: Lattice) -> tuple[list[tuple[int, Records, Records]], Floats]:
        rows, columns = window(source, block.source), window(target, block.target)
        compared = compare(rows, columns)
        sides = [
            (rows.first, *explained(compared.source, rows, columns)),
            (columns.first, *explained(compared.target, columns, rows)),
        ]
        return sides, _at_cuts(compared.match, rows, columns)

    found = [
        SideEvidence(np.zeros(len(links), LINK), np.zeros((len(side), len(SUPPORT_COLUMNS)), np.float32))
        for side in (source, target)
    ]
    at_cuts = np.zeros((len(links), 2 * len(_CUT_REACHES), 2, 2), np.float32)
    sizes = [np.clip(side.token_counts, 1, MAX_SENTENCE_TOKENS) for side in (source, target)]
    done = slice(0, 0)
    with ThreadPoolExecutor(hardware.cores()) as pool:
        for sides, cuts in pool.map(examine, links.blocks(sizes[0], sizes[1], _BLOCK_TOKENS)):
            done = slice(done.stop, done.stop + len(cuts))
            at_cuts[done] = cuts
            for whole, (first, its_links, sentences) in zip(found, sides, strict=True):
                whole.links[done] = its_links
                support = whole.support[first : first + len(sentences)]
                np.maximum(support, sentences.view(np.float32).reshape(support.shape), out=support)
            progress("Comparing words", done.stop, len(links))
    return Evidence(found[0], found[1], at_cuts)


def _at_cuts(match: Floats, source: Window, target: Window) -> Floats:
    rows, columns = (
        side.offsets[np.column_stack([side.spans.start, side.spans.stop])] for side in (source, target)
    )
    width = len(target.tokens) + 1
    distinct, which = np.unique(rows * width + columns, return_inverse=True)
    by_reach = [_around_cuts(match, *np.divmod(distinct, width), reach) for reach in _CUT_REACHES]
    return np.stack(by_reach, axis=1)[which].reshape(len(rows), -1, 2, 2)


@kernel
def _around_cuts(match: Floats, rows: Ints, columns: Ints, reach: int) -> Floats:
    """The matches in the four quarters around each cut. A token counts less, the further off it stands."""
    nearness = ((1 - np.abs(np.arange(-reach, reach) + 0.5) / reach) ** 2).astype(np.float32)
    quarters = np.zeros((len(rows), 2, 2), np.float32)
    for cut, (row, column) in enumerate(zip(rows, columns)):  # noqa: B905 (Numba has no `strict`.)
        left, right = max(column - reach, 0), min(column + reach, match.shape[1])
        for part, (top, bottom) in enumerate(
            ((max(row - reach, 0), row), (row, min(row + reach, len(match))))
        ):
            sums = np.zeros(right - left, np.float32)
            for token in range(top, bottom):
                matches, weight = match[token, left:right], nearness[token - row + reach]
                for index in range(len(sums)):
                    sums[index] += matches[index] * weight
            sums *= nearness[left - column + reach : right - column + reach]
            quarters[cut, part] = sums[: column - left].sum(), sums[column - left :].sum()
    return quarters * np.float32(3 / reach)
