"""From a corpus to a training set and a dev set that share nothing."""

import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from aligner.errors import InputError
from aligner.pair import Pair, sides_of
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
    pairs: Iterable[Pair],
    dev_pairs: Iterable[Pair] | None,
    source_lang: str | None,
    target_lang: str | None,
    seed: int,
    synthetic: Iterable[Pair] | None = None,
    *,
    include_rejected: bool = False,
) -> Data:
    """`synthetic` pairs are trained on, and never held out."""
    left_out: Counter[str] = Counter()
    if include_rejected:
        pairs, dev_pairs, synthetic = (
            _unmarked(pairs),
            dev_pairs and _unmarked(dev_pairs),
            synthetic and _unmarked(synthetic),
        )
    shuffle = random.Random(seed).shuffle
    train = _two_sided(pairs, left_out, "corpus")
    source, target = _languages(train, source_lang, target_lang)
    train = _distinct(_in_script(train, target), left_out)
    shuffle(train)

    if dev_pairs is None:
        dev, train = _hold_out(train)
    else:
        dev = dev_set(dev_pairs, source, target)
        shuffle(dev)
        dev = dev[:_LARGEST_DEV]
    if synthetic is not None:
        train = _distinct(
            train + _like_corpus(synthetic, source, target, left_out, "synthetic corpus"), left_out
        )
    seen = {key for pair in dev for key in _keys(pair)}
    apart = [pair for pair in train if seen.isdisjoint(_keys(pair))]
    left_out["sharing a sentence with the dev set"] = len(train) - len(apart)
    if not apart:
        raise InputError("No pair is left to train on once the dev set's sentences are taken out")
    return Data(source, target, apart, dev, +left_out)


def dev_set(pairs: Iterable[Pair], source: str, target: str) -> list[Pair]:
    return _like_corpus(pairs, source, target, Counter(), "dev set")


def _like_corpus(
    pairs: Iterable[Pair], source: str, target: str, left_out: Counter[str], what: str
) -> list[Pair]:
    kept = _two_sided(pairs, left_out, what)
    _languages(kept, source, target, what)
    return _in_script(kept, target)


def _unmarked(pairs: Iterable[Pair]) -> Iterable[Pair]:
    return (Pair(pair.source, pair.target) for pair in pairs)


def _distinct(pairs: list[Pair], left_out: Counter[str]) -> list[Pair]:
    distinct = list(dict.fromkeys(pairs))
    left_out["repeated"] += len(pairs) - len(distinct)
    return distinct


def _two_sided(pairs: Iterable[Pair], left_out: Counter[str], what: str) -> list[Pair]:
    kept = []
    for pair in pairs:
        source, target = " ".join(pair.source.split()), " ".join(pair.target.split())
        if not (source and target):
            left_out["with an empty side"] += 1
        elif pair.is_rejected:
            left_out[_REJECTED] += 1
        else:
            kept.append(Pair(_encodable(source), _encodable(target)))
    if not kept and left_out[_REJECTED]:
        raise InputError(f"All pairs of the {what} are {_REJECTED}; to use them, give --include-rejected")
    if not kept:
        raise InputError(f"The {what} holds no pair with text on both sides")
    return kept


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def _languages(
    pairs: list[Pair], source_lang: str | None, target_lang: str | None, what: str = "corpus"
) -> tuple[str, str]:
    source, target = resolve_strictly(sides_of(pairs), source_lang, target_lang, what)
    return source.canonical, target.canonical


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
