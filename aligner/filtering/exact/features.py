"""What a comparison says about a pair, by name. The networks for completeness and for quality read it."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from aligner.arrays import Flags, Floats
from aligner.filtering.exact.comparison import Comparison, Tokens
from aligner.text.access_keys import access_key, without_access_key
from aligner.text.measures import HAN_RUNS, KANA, ends_sentence, text_length

Named = dict[str, float]

_INNER_END = regex.compile(
    r"[。！？।]+[”’」』）]*(?=\s*\w)|(?<=\p{Ll}{2}|[\d)”\"])[.!?؟]+[\"”’»)]*\s+(?=[\"“«]?[\p{Lu}\p{Lo}])"
)
_KANA = regex.compile(f"[{KANA}]")
_CLAUSE_END = regex.compile("[,，、;；:：،]")
_EDGE_TOKENS = 5
_CLOSE_COSINE = 0.33


class Features(NamedTuple):
    of_pair: Named
    of_source: Named
    of_target: Named

    def arrays(self) -> tuple[Floats, Floats, Floats]:
        shared, source, target = (np.array(list(named.values()), np.float32) for named in self)
        return shared, source, target

    def extended(self, *more: Named) -> "Features":
        return Features(*(own | added for own, added in zip(self, more, strict=True)))


def describe(compared: Comparison) -> Features:
    source, target = _Side(compared.source, compared.target), _Side(compared.target, compared.source)
    level = max(_mean(source.best), _mean(target.best))
    of_pair = {
        "cosine": compared.cosine,
        "gloss": compared.gloss,
        "level": level,
        "tokens": np.log(len(source.best) + len(target.best)),
    }
    of_source, of_target = (
        _size(side, other) | _coverage(side, level) | _omissions(side, level) | _odd_words(side)
        for side, other in ((source, target), (target, source))
    )
    return Features(of_pair, of_source, of_target)


def ending(tokens: Tokens) -> Floats:
    """The vectors that show whether a text breaks off, even where it has a full stop."""
    last = tokens.directions[[max(len(tokens) - 2, 0), -1]]
    return np.concatenate([*last, tokens.embedding.vector])


def heaviest_stretch(values: Floats) -> tuple[float, slice]:
    """The greatest sum of adjacent values, and which they are."""
    totals = np.append(0, values.cumsum())
    end = int((totals - np.minimum.accumulate(totals)).argmax())
    start = int(totals[: end + 1].argmin())
    return totals[end] - totals[start], slice(start, end)


class _Side:
    """A side's tokens, but for those of an access key."""

    def __init__(self, tokens: Tokens, other: Tokens) -> None:
        is_key = tokens.within(access_key(tokens.text) or (0, 0))
        kept = np.arange(len(tokens)) if is_key.all() else np.flatnonzero(~is_key)
        self.text = without_access_key(tokens.text).strip()
        self.best, self.exclusive = tokens.best[kept], tokens.exclusive[kept]
        self.place = (kept + 0.5) / len(tokens)
        self.matched_place = (tokens.best_at[kept] + 0.5) / len(other)
        self.is_mutual = other.best_at[tokens.best_at[kept]] == kept
        self.starts = tokens.places[kept, 0] - tokens.places[0, 0]

        first = np.flatnonzero(np.append(True, tokens.starts_word[kept][1:]))
        last = np.append(first[1:], len(kept)) - 1
        spans = zip(
            tokens.places[kept[first], 0].tolist(), tokens.places[kept[last], 1].tolist(), strict=True
        )
        self.words = [tokens.text[start:end] for start, end in spans]
        self.word_match = np.maximum.reduceat(self.best, first)
        their_ids = set(other.embedding.ids.tolist())
        is_shared = [token in their_ids for token in tokens.embedding.ids[kept].tolist()]
        self.is_shared_word = np.logical_and.reduceat(is_shared, first)


def _mean(values: Floats | Flags) -> float:
    """0 where there are none. NumPy's own is slow on a few values."""
    return float(values.sum()) / max(len(values), 1)


def _size(side: _Side, other: _Side) -> Named:
    length_ratio = np.log((text_length(side.text) + 1) / (text_length(other.text) + 1))
    token_ratio, size = np.log(len(side.best) / len(other.best)), np.log(len(side.best) + len(other.best))
    return {
        "length_ratio": length_ratio,
        "length_surprise": length_ratio * size / 2,
        "token_ratio": token_ratio,
        "token_surprise": token_ratio * size / 2,
        "words": np.log(len(side.words)),
        "clauses": np.log1p(len(_CLAUSE_END.findall(side.text))),
        "ends_sentence": ends_sentence(side.text),
        "lacks_the_end": ends_sentence(other.text) > ends_sentence(side.text),
        "has_han": bool(HAN_RUNS.search(side.text)),
        "has_kana": bool(_KANA.search(side.text)),
    }


def _coverage(side: _Side, level: float) -> Named:
    best, weight = side.best, side.exclusive**2 + 1e-3
    return {
        "relative_match": _mean(best) / (level + 0.05),
        "exclusive_match": _mean(side.exclusive),
        "matched_share": _mean(best > _CLOSE_COSINE),
        "mutual_share": _mean(side.is_mutual),
        "low_match": np.sort(best)[len(best) // 4],
        "displacement": float(np.abs(side.place - side.matched_place) @ weight / weight.sum()),
        "closing_place": float(side.matched_place[-_EDGE_TOKENS:-1] @ weight[-_EDGE_TOKENS:-1])
        / (weight[-_EDGE_TOKENS:-1].sum() + 1e-3),
        "unmatched_tokens": np.log1p((side.exclusive < _CLOSE_COSINE).sum()),
        "unmatched_share": _mean(side.exclusive < _CLOSE_COSINE),
        "centre_of_matches": float(4 * (side.place - 0.5) @ weight / weight.sum()),
    }


def _omissions(side: _Side, level: float) -> Named:
    """An omission leaves one long unmatched stretch; a free translation leaves scattered gaps."""
    best, size = side.best, len(side.best)
    ends = side.starts.searchsorted([found.end() for found in _INNER_END.finditer(side.text)]).tolist()
    sentences = [_mean(best[start:end]) for start, end in pairwise([0, *ends, size]) if start < end]
    features = {
        "opening_match": _mean(best[:_EDGE_TOKENS]),
        "closing_match": _mean(best[-_EDGE_TOKENS:]),
        "last_match": best[-1],
        "last_but_one_match": best[max(size - 2, 0)],
        "weakest_sentence": min(sentences) / (level + 0.05),
        "inner_stops": np.log1p(len(ends)),
    }
    for kind, shortfall in (("", 0.75 * level - best), ("exclusive_", 0.65 * level - side.exclusive)):
        gaps = {
            "opening_gap": max(shortfall.cumsum().max(), 0),
            "closing_gap": max(shortfall[::-1].cumsum().max(), 0),
            "longest_gap": heaviest_stretch(shortfall)[0],
        }
        for name, gap in gaps.items():
            features |= {f"{kind}{name}": np.log1p(gap), f"{kind}{name}_share": 10 * gap / size}
    return features


def _odd_words(side: _Side) -> Named:
    """Crawled pairs often share a template, and differ in one name or number."""
    kinds = [
        (len(word) > 3, word.islower(), word[:1].isupper(), word.isdigit(), word.isalnum())
        for word in side.words
    ]
    is_long, is_lower, is_capitalised, is_number, is_word = np.array(kinds).T
    is_shared, miss = side.is_shared_word, (1 - side.word_match) ** 4
    return {
        "worst_word": (miss * is_long).max(),
        "missed_words": np.log1p(4 * miss @ is_long),
        "missed_names": np.log1p(4 * miss[1:] @ is_capitalised[1:]),
        "missed_numbers": np.log1p((is_number & ~is_shared).sum()),
        "missed_marks": np.log1p(4 * miss @ ~is_word),
        "translated_match": _mean(side.word_match[is_word & ~is_shared]),
        "shared_share": _mean(is_shared[is_word]),
        "untranslated_words": np.log1p((is_shared & is_lower & is_long).sum()),
        "capitalised_share": _mean(is_capitalised),
        "mark_share": _mean(~is_word),
    }
