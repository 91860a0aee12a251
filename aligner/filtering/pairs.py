"""Filtering pairs that are held in memory."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Self, Unpack

from aligner.filtering.criteria import Criteria, CriteriaChanges
from aligner.filtering.evidence import Evidence
from aligner.filtering.judge import Judge, Verdict, bleu_source
from aligner.filtering.rules.duplicates import DuplicateIndex
from aligner.formats import write_corpus
from aligner.formats.corpus_input import repaired
from aligner.pair import Pair, PairLike, as_pairs, sides_of
from aligner.runtime.paths import StrPath
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.resolving import resolve, swap_warning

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
    estimated: bool = False  # whether `fast` estimated the scores
    quality: float | None = None  # the probability that the pair is a good translation
    evidence: list[Evidence] = field(default_factory=list)


@dataclass(frozen=True)
class FilterStats:
    total: int
    accepted: int
    rejected: int
    reasons: dict[str, int]
    warnings: list[str]

    @classmethod
    def of(cls, verdicts: Counter[tuple[str, ...]], warnings: Iterable[str]) -> Self:
        """From the number of pairs that got each combination of reasons."""
        reasons: Counter[str] = Counter()
        for codes, count in verdicts.items():
            reasons.update(dict.fromkeys(codes, count))
        total, accepted = verdicts.total(), verdicts[()]
        return cls(total, accepted, total - accepted, dict(reasons.most_common()), list(warnings))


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

    @property
    def warnings(self) -> list[str]:
        return self.stats.warnings

    def save(self, paths: StrPath | Sequence[StrPath], *, format: str | None = None) -> None:
        """Write the kept pairs, in the format that the file's name says."""
        with write_corpus(
            paths, source_lang=self.source_lang, target_lang=self.target_lang, format=format
        ) as writer:
            for pair in as_pairs(self.kept):
                writer.write(pair)


def filter_pairs(
    pairs: Iterable[PairLike],
    criteria: Criteria | None = None,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    repair: bool = False,
    encoder: str | None = None,
    progress: Progress = silent,
    **changes: Unpack[CriteriaChanges],
) -> Filtered:
    """Judge each pair: a `Pair`, a (source, target) tuple, a dict or a result's. All come back, in order.

    With `repair`, the repaired texts are judged and come back.
    """
    given = [repaired(pair) if repair else pair for pair in as_pairs(pairs)]
    criteria = Criteria.of(criteria, **changes)
    judge, warnings = judge_for(given[:LANGUAGE_SAMPLE], criteria, source_lang, target_lang, encoder)
    screened = Screened.of(given, DuplicateIndex(criteria.rules))
    verdicts = screened.verdicts(judge.verdicts(screened.fresh, progress))
    return Filtered(
        source_lang or judge.source_lang,
        target_lang or judge.target_lang,
        [
            FilteredPair(index, pair.id, pair.source, pair.target, **verdict.fields())
            for index, (pair, verdict) in enumerate(zip(given, verdicts, strict=True))
        ],
        FilterStats.of(Counter(verdict.reasons for verdict in verdicts), warnings),
        judge.signature(bleu_source(given)),
    )


def judge_for(
    sample: Sequence[Pair],
    criteria: Criteria,
    source_lang: str | None,
    target_lang: str | None,
    encoder: str | None = None,
) -> tuple[Judge, list[str]]:
    """A judge for pairs like these, with languages detected where not given; and what to warn of."""
    sides = sides_of(sample)
    source, target = map(resolve, (source_lang, target_lang), sides)
    swapped = swap_warning(sides, source_lang, target_lang)
    judge = Judge(criteria, source.canonical, target.canonical, encoder, is_swapped=bool(swapped))
    return judge, [swapped] if swapped else []
