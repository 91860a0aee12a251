"""How well the words on one side of each candidate are explained by those on the other."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from aligner.alignment.learned.token_window import CONTEXT, Resemblance, Window
from aligner.arrays import Floats, Ints, running_total
from aligner.runtime.kernels import kernel

Records = NDArray[Any]

_UNTRANSLATED_SHARE = 0.3  # of words, as in IBM Model 1's null word
_EDGE_TOKENS, _OPPOSITE_EDGE_TOKENS = 4, 6
_DIAGONAL_TOKENS = 8
_PHRASE_TOKENS = 3
_LEAK_COST, _EDGE_LEAK_COST = 0.1, 0.05  # for each token, so that unmatched ones end a run


def _record(*names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.float32) for name in names])


# What is known of a token, given a link.
_TOKEN = _record(
    "evidence",  # the log of how much likelier the other side makes it
    "inside",  # how much of it is matched in the link,
    "before",  # in the sentences before the other side,
    "after",  # and in those after it
    "best",  # its highest cosine in the link,
    "best_at",  # that token's place in the other side,
    "rival_before",  # its highest cosine in the sentence before the other side,
    "rival_after",  # in the one after it,
    "rival",  # and in either
)
# How well a sentence does in a link: the means over its tokens, with evidence counted from its floor.
SUPPORT_COLUMNS = "evidence", "inside", "best"
_SUPPORT = _record(*SUPPORT_COLUMNS)
# What is known of one side of a link. Fitted networks know these by their order.
FORMAT_1_COLUMNS = (
    *("total_evidence", "total_inside", "total_outside"),
    *("mean_evidence", "mean_inside", "mean_outside", "mean_best", "rivals_lead"),
    # Word order: matches should lie near the diagonal, and the edges should match the edges.
    *("shift", "distance", "opening_evidence", "closing_evidence", "opening_before", "closing_after"),
    *("opening_inside", "closing_inside", "first_cosine", "last_cosine"),
    # A clause that belongs to the neighbouring link.
    *("worst_beginning", "worst_end"),
    # Every sentence must earn its place.
    *("weakest_evidence", "weakest_inside", "fewest_inside", "most_outside"),
    # An inner sentence break should find some counterpart, if only a comma.
    *("best_before_breaks", "best_after_breaks"),
    "cheapest_split",
)
FORMAT_2_COLUMNS = (
    *("own_lead", "sure_inside", "sure_outside", "greatest_rival", "on_diagonal", "in_phrases"),
    # Whether to merge is mostly a question about the first sentence, or the last.
    *("first_evidence", "first_inside", "first_before", "first_shift", "first_lead"),
    *("last_evidence", "last_inside", "last_after", "last_shift", "last_lead"),
    # Words in a row that do better in the neighbouring link.
    *("head_leak", "tail_leak", "longest_leak", "head_rival", "tail_rival"),
)
LINK = _record(*FORMAT_1_COLUMNS, *FORMAT_2_COLUMNS)


def explained(table: Resemblance, own: Window, other: Window) -> tuple[Records, Records]:
    """A `LINK` for each candidate, and for each sentence its best support in any of them."""
    links, sentences = np.zeros(len(own.spans.start), LINK), np.zeros(len(own.offsets) - 1, _SUPPORT)
    bounds = np.column_stack([own.spans.start, own.spans.stop, other.spans.start, other.spans.stop])
    fading = np.exp(
        -np.arange(max(own.offsets[-1], other.offsets[-1]))[:, None] / (_EDGE_TOKENS, _OPPOSITE_EDGE_TOKENS)
    )
    # Row n of `fading` is what a token counts n places from the edge: on its own side, and on the other.
    _explain(table, bounds, own.offsets, other.offsets, fading, links, sentences)
    for name, own_token, other_token in (
        ("first_cosine", own.offsets[own.spans.start], other.offsets[other.spans.start]),
        ("last_cosine", own.offsets[own.spans.stop] - 1, other.offsets[other.spans.stop] - 1),
    ):
        links[name] = np.einsum("ij,ij->i", own.tokens[own_token], other.tokens[other_token])
    area = running_total(running_total(own.by_sentence(table.match.T)).T).T
    links["cheapest_split"] = _cheapest_splits(np.ascontiguousarray(area), bounds)
    return links, sentences


@kernel
def _explain(
    table: Resemblance,
    bounds: Ints,
    own: Ints,
    other: Ints,
    fading: Floats,
    links: Records,
    sentences: Records,
) -> None:
    """`own` and `other` say where each sentence's tokens begin."""
    room = np.zeros(own[-1], _TOKEN)
    for index, (start, stop, low, high) in enumerate(bounds):
        tokens, other_size = room[: own[stop] - own[start]], other[high] - other[low]
        _look_up(table, own[start], low, high, other, tokens)
        _sum_leaks(tokens, links[index])
        _sum_tokens(tokens, other_size, fading, links[index])
        _sum_sentences(
            tokens, own[start : stop + 1] - own[start], other_size, links[index], sentences[start:stop]
        )


@kernel
def _look_up(table: Resemblance, first: int, low: int, high: int, other: Ints, tokens: Records) -> None:
    """Fill in the tokens from `first` on, for a link with the other side's sentences from `low` to `high`."""
    count, other_size = len(table.match), other[high] - other[low]
    for position, token in enumerate(tokens):
        column = first + position
        affinity = inside = before = after = 0.0
        closest = low
        for sentence in range(low, high):
            affinity += table.affinity[sentence, column]
            inside += table.match[sentence, column]
            if table.best[sentence, column] > table.best[closest, column]:
                closest = sentence
        for away in range(CONTEXT):
            before += table.match[low - 1 - away, column] if low > away else 0
            after += table.match[high + away, column] if high + away < count else 0
        token["evidence"] = np.log(_UNTRANSLATED_SHARE + (1 - _UNTRANSLATED_SHARE) * affinity / other_size)
        token["inside"], token["before"], token["after"] = inside, before, after
        token["best"] = table.best[closest, column]
        token["best_at"] = table.best_at[closest, column] - other[low]
        token["rival_before"] = table.best[low - 1, column] if low else 0
        token["rival_after"] = table.best[high, column] if high < count else 0
        token["rival"] = max(token["rival_before"], token["rival_after"])


@kernel
def _sum_leaks(tokens: Records, link: Any) -> None:
    """Each is the heaviest run of tokens: from the side's beginning, up to its end, or anywhere."""
    head = tail = run = longest = head_rival = tail_rival = 0.0
    for position, token in enumerate(tokens):
        back = tokens[len(tokens) - 1 - position]
        head = max(head + back["before"] - back["inside"] - _EDGE_LEAK_COST, 0)
        tail = max(tail + token["after"] - token["inside"] - _EDGE_LEAK_COST, 0)
        run = max(run + token["before"] + token["after"] - token["inside"] - _LEAK_COST, 0)
        longest = max(longest, run)
        head_rival = max(head_rival + back["rival_before"] - back["best"], 0)
        tail_rival = max(tail_rival + token["rival_after"] - token["best"], 0)
    link["head_leak"], link["tail_leak"], link["longest_leak"] = (
        np.log1p(head),
        np.log1p(tail),
        np.log1p(longest),
    )
    link["head_rival"], link["tail_rival"] = np.log1p(head_rival), np.log1p(tail_rival)


@kernel
def _shift(position: int, size: int, best_at: float, other_size: int) -> float:
    """How much further into its side a token stands than its best match does."""
    return (position + 0.5) / size - (best_at + 0.5) / other_size


@kernel
def _sum_tokens(tokens: Records, other_size: int, fading: Floats, link: Any) -> None:
    size = len(tokens)
    evidence = inside = outside = lowest = highest = 0.0
    for position, token in enumerate(tokens):
        best_at, its_outside = int(token["best_at"]), token["before"] + token["after"]
        evidence, inside, outside = (
            evidence + token["evidence"],
            inside + token["inside"],
            outside + its_outside,
        )
        lowest, highest = min(lowest, evidence), max(highest, evidence)
        lead = token["best"] - token["rival"]
        link["mean_best"] += token["best"] / size
        link["rivals_lead"] += max(-lead, 0) / 2
        link["own_lead"] += max(lead, 0) / size
        link["greatest_rival"] = max(link["greatest_rival"], -lead)
        link["sure_inside"] += token["inside"] ** 3 / 5
        link["sure_outside"] += its_outside**3 / 2

        shift = _shift(position, size, best_at, other_size)
        link["shift"] += token["inside"] * shift
        link["distance"] += token["inside"] * abs(shift)
        link["on_diagonal"] += token["inside"] / (1 + (shift * size / _DIAGONAL_TOKENS) ** 2) / size
        if position and abs(best_at - tokens[position - 1]["best_at"]) <= _PHRASE_TOKENS:
            link["in_phrases"] += token["inside"] * tokens[position - 1]["inside"] / size

        opening, closing = fading[position, 0], fading[size - 1 - position, 0]
        link["opening_evidence"] += opening * token["evidence"] / _EDGE_TOKENS
        link["closing_evidence"] += closing * token["evidence"] / _EDGE_TOKENS
        link["opening_before"] += opening * token["before"]
        link["closing_after"] += closing * token["after"]
        link["opening_inside"] += opening * token["inside"] * fading[best_at, 1]
        link["closing_inside"] += closing * token["inside"] * fading[other_size - 1 - best_at, 1]
    link["total_evidence"], link["mean_evidence"] = evidence / 20, evidence / size
    link["total_inside"], link["mean_inside"] = inside / 10, inside / size
    link["total_outside"], link["mean_outside"] = outside / 4, outside / size
    link["shift"] /= inside + 1
    link["distance"] /= inside + 1
    link["worst_beginning"], link["worst_end"] = np.log1p(-lowest), np.log1p(highest - evidence)


@kernel
def _sum_sentences(tokens: Records, offsets: Ints, other_size: int, link: Any, sentences: Records) -> None:
    link["weakest_evidence"] = link["weakest_inside"] = link["fewest_inside"] = np.inf
    for index, sentence in enumerate(sentences):
        start, size = offsets[index], offsets[index + 1] - offsets[index]
        evidence = inside = before = after = best = shift = lead = 0.0
        for position in range(start, start + size):
            token = tokens[position]
            evidence += token["evidence"]
            inside += token["inside"]
            before += token["before"]
            after += token["after"]
            best += token["best"]
            lead += token["best"] - token["rival"]
            shift += token["inside"] * _shift(position, len(tokens), token["best_at"], other_size)
        evidence = evidence / size - np.log(_UNTRANSLATED_SHARE)
        sentence["evidence"] = max(sentence["evidence"], evidence)
        sentence["inside"] = max(sentence["inside"], inside / size)
        sentence["best"] = max(sentence["best"], best / size)
        link["weakest_evidence"] = min(link["weakest_evidence"], evidence)
        link["weakest_inside"] = min(link["weakest_inside"], inside / size)
        link["fewest_inside"] = min(link["fewest_inside"], np.log1p(inside))
        link["most_outside"] = max(link["most_outside"], (before + after) / (inside + before + after + 0.5))
        if index:
            link["best_before_breaks"] += tokens[start - 1]["best"]
            link["best_after_breaks"] += tokens[start]["best"]
        else:
            link["first_evidence"], link["first_inside"], link["first_before"] = (
                evidence,
                inside / size,
                before / size,
            )
            link["first_shift"], link["first_lead"] = shift / (inside + 1), lead / size
    link["last_evidence"], link["last_inside"], link["last_after"] = evidence, inside / size, after / size
    link["last_shift"], link["last_lead"] = shift / (inside + 1), lead / size


@kernel
def _cheapest_splits(area: Floats, bounds: Ints) -> Floats:
    """The log of the fewest matches that cutting a many-to-many link in two would sever; else 0."""
    cheapest = np.zeros(len(bounds))
    for index, (top, bottom, left, right) in enumerate(bounds):
        severed = np.inf
        for row in range(top + 1, bottom):
            for column in range(left + 1, right):
                above = area[row, right] - area[top, right] - area[row, column] + area[top, column]
                below = area[bottom, column] - area[row, column] - area[bottom, left] + area[row, left]
                severed = min(severed, above + below)
                cheapest[index] = np.log(severed + 0.1)
    return cheapest
