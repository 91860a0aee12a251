"""Filtering pairs that are held in memory."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from aligner.errors import InputError
from aligner.filtering.criteria import Criteria, RulesOption, WeightsOption
from aligner.filtering.duplicates import DuplicateIndex
from aligner.filtering.judge import Judge, Verdict, bleu_source
from aligner.filtering.rules import swapped_columns
from aligner.pair import Pair
from aligner.progress import Progress, silent
from aligner.text.detection import detect
from aligner.text.languages import canonical

PairLike = Pair | Sequence[str] | Mapping[str, Any]

LANGUAGE_SAMPLE = 10_000  # the first pairs, since a stream has shown no others yet


@dataclass(frozen=True, slots=True)
class FilteredPair:
    index: int
    id: str | int | None
    source: str
    target: str
    score: float | None
    bleu: float | None
    cosine: float | None
    manhattan: float | None
    accepted: bool
    reasons: list[str]


@dataclass(frozen=True)
class FilterStats:
    total: int
    accepted: int
    rejected: int
    reasons: dict[str, int]
    warnings: list[str]


class Tally:
    def __init__(self) -> None:
        self.total = self._accepted = 0
        self._reasons: Counter[str] = Counter()

    def add(self, verdict: Verdict) -> None:
        self.total += 1
        if verdict.reasons:
            self._reasons.update(verdict.reasons)
        else:
            self._accepted += 1

    def stats(self, warnings: Iterable[str] = ()) -> FilterStats:
        reasons = dict(self._reasons.most_common())
        return FilterStats(self.total, self._accepted, self.total - self._accepted, reasons, list(warnings))


@dataclass(frozen=True, slots=True)
class Screened:
    """A batch whose repeats are known, so that only its `fresh` pairs need a judge."""

    fresh: list[Pair]
    _repeats: list[str | None]

    @classmethod
    def of(cls, pairs: Sequence[Pair], earlier: DuplicateIndex) -> Self:
        repeats = earlier.check((pair.source, pair.target) for pair in pairs)
        return cls([pair for pair, repeat in zip(pairs, repeats, strict=True) if not repeat], repeats)

    def verdicts(self, of_fresh: Iterable[Verdict]) -> list[Verdict]:
        judged = iter(of_fresh)
        return [Verdict(None, (repeat,)) if repeat else next(judged) for repeat in self._repeats]


@dataclass(frozen=True)
class Filtered:
    source_lang: str
    target_lang: str
    pairs: list[FilteredPair]
    stats: FilterStats
    signature: str

    @property
    def kept(self) -> list[FilteredPair]:
        return [pair for pair in self.pairs if pair.accepted]

    @property
    def rejected(self) -> list[FilteredPair]:
        return [pair for pair in self.pairs if not pair.accepted]


def filter_pairs(
    pairs: Iterable[PairLike],
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    weights: WeightsOption = None,
    threshold: float | None = None,
    rules: RulesOption = None,
    bleu_model: str | None = None,
    fast: bool = False,
    progress: Progress = silent,
) -> Filtered:
    """Judge each pair: a `Pair`, a (source, target) tuple or a dict. All come back, in order."""
    given = [_as_pair(index, pair) for index, pair in enumerate(pairs)]
    criteria = Criteria.of(weights, threshold, rules, bleu_model, fast)
    judge, warnings = judge_for(given[:LANGUAGE_SAMPLE], criteria, source_lang, target_lang)
    screened = Screened.of(given, DuplicateIndex(criteria.rules))
    verdicts = screened.verdicts(judge.verdicts(screened.fresh, progress))
    tally = Tally()
    for verdict in verdicts:
        tally.add(verdict)
    return Filtered(
        source_lang or judge.source_lang,
        target_lang or judge.target_lang,
        [
            FilteredPair(index, pair.id, pair.source, pair.target, **verdict.fields())
            for index, (pair, verdict) in enumerate(zip(given, verdicts, strict=True))
        ],
        tally.stats(warnings),
        judge.signature(bleu_source(given)),
    )


def judge_for(
    sample: Sequence[Pair], criteria: Criteria, source_lang: str | None, target_lang: str | None
) -> tuple[Judge, list[str]]:
    """A judge for pairs like these, with languages detected where not given; and what to warn of."""
    declared = [canonical(code) if code else None for code in (source_lang, target_lang)]
    judge = Judge(
        criteria,
        declared[0] or detect([pair.source for pair in sample]),
        declared[1] or detect([pair.target for pair in sample]),
    )
    swapped = swapped_columns([(pair.source, pair.target) for pair in sample], declared[0], declared[1])
    return judge, [swapped] if swapped else []


def _as_pair(index: int, given: PairLike) -> Pair:
    pair = given
    if isinstance(given, Mapping):
        pair = Pair(**{name: given.get(name) for name in Pair.__slots__})  # type: ignore[arg-type]
    elif isinstance(given, Sequence) and not isinstance(given, str) and len(given) == 2:
        pair = Pair(given[0], given[1])
    if not (isinstance(pair, Pair) and isinstance(pair.source, str) and isinstance(pair.target, str)):
        raise InputError(f"pair {index} needs a source and a target, both text")
    return pair
