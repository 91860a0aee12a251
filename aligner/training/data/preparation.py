"""From a corpus to a training set and a dev set that share nothing."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from aligner.errors import InputError
from aligner.pair import Pair, PairLike, UsablePairs, as_pairs, sides_of
from aligner.text.languages.codes import base_language
from aligner.text.languages.resolving import resolve_strictly
from aligner.text.normalization import fold
from aligner.translation.chinese import in_script

_DEV_SHARE, _MOST_HELD_OUT, _LARGEST_DEV = 0.05, 500, 2000
_REJECTED = "marked as rejected"


@dataclass(frozen=True)
class Data:
    source_lang: str
    target_lang: str
    train: list[Pair]
    dev: list[Pair]
    left_out: Counter[str]  # how many training pairs, by reason


def prepare_data(
    pairs: Iterable[PairLike],
    dev_pairs: Iterable[PairLike] | None,
    source_lang: str | None,
    target_lang: str | None,
    seed: int,
    synthetic: Iterable[PairLike] | None = None,
    *,
    include_rejected: bool = False,
) -> Data:
    """`synthetic` pairs are trained on, and never held out."""
    left_out: Counter[str] = Counter()
    shuffle = random.Random(seed).shuffle
    train = _usable(pairs, "corpus", include_rejected, left_out)
    languages = resolve_strictly(sides_of(train), source_lang, target_lang, "corpus")
    source, target = (each.canonical for each in languages)
    train = _distinct(_in_script(train, target), left_out)
    shuffle(train)

    if dev_pairs is None:
        dev, train = _hold_out(train)
    else:
        dev = dev_set(dev_pairs, source, target, include_rejected)
        shuffle(dev)
        dev = dev[:_LARGEST_DEV]
    if synthetic is not None:
        made = _usable(synthetic, "synthetic corpus", include_rejected, left_out)
        resolve_strictly(sides_of(made), source, target, "synthetic corpus")
        train = _distinct(train + _in_script(made, target), left_out)
    seen = {key for pair in dev for key in _keys(pair)}
    apart = [pair for pair in train if seen.isdisjoint(_keys(pair))]
    left_out["sharing a sentence with the dev set"] = len(train) - len(apart)
    if not apart:
        raise InputError("No pair is left to train on once the dev set's sentences are taken out")
    return Data(source, target, apart, dev, +left_out)


def dev_set(
    pairs: Iterable[PairLike], source: str, target: str, include_rejected: bool = False
) -> list[Pair]:
    kept = _usable(pairs, "dev set", include_rejected, Counter())
    resolve_strictly(sides_of(kept), source, target, "dev set")
    return _in_script(kept, target)


def _distinct(pairs: list[Pair], left_out: Counter[str]) -> list[Pair]:
    distinct = list(dict.fromkeys(pairs))
    left_out["repeated"] += len(pairs) - len(distinct)
    return distinct


def _usable(
    pairs: Iterable[PairLike], what: str, include_rejected: bool, left_out: Counter[str]
) -> list[Pair]:
    usable = UsablePairs(include_rejected)
    kept = [Pair(_tidy(pair.source), _tidy(pair.target)) for pair in as_pairs(pairs) if usable.admits(pair)]
    left_out.update(+Counter({"with an empty side": usable.one_sided, _REJECTED: usable.rejected}))
    if not kept and usable.rejected:
        raise InputError(f"All pairs of the {what} are {_REJECTED}; to use them, give --include-rejected")
    if not kept:
        raise InputError(f"The {what} holds no pair with text on both sides")
    return kept


def _tidy(text: str) -> str:
    return " ".join(text.split()).encode(errors="replace").decode()


def _in_script(pairs: list[Pair], target: str) -> list[Pair]:
    """Chinese corpora mix the two scripts. A model may read both, but should write one."""
    if base_language(target) != "zh":
        return pairs
    return [Pair(pair.source, in_script(pair.target, target)) for pair in pairs]


def _keys(pair: Pair) -> tuple[str, str]:
    return fold(pair.source), fold(pair.target)


def _hold_out(pairs: list[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Pairs whose sentences occur only once go first, since they cost training no other pair."""
    keys = {pair: set(_keys(pair)) for pair in pairs}
    counts = Counter(key for each in keys.values() for key in each)
    size = max(1, min(_MOST_HELD_OUT, round(_DEV_SHARE * len(pairs))))
    ranked = sorted(pairs, key=lambda pair: max(counts[key] for key in keys[pair]))
    return ranked[:size], ranked[size:]
