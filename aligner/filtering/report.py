"""What a filter did, as data and as one page. What it remembers does not grow with the corpus."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from html import escape
from importlib.resources import files
from itertools import pairwise
from string import Template

from aligner.filtering.evidence import SIDES, UNMATCHED, Evidence, Side
from aligner.filtering.judge import LOW_QUALITY, LOW_SCORE, Verdict
from aligner.filtering.pairs import FilterStats
from aligner.filtering.rules.parameters import Rules
from aligner.pair import Pair

NEAR_THRESHOLD = 10  # samples on each side of it
EDGE = 1e-9  # keeps a score on a bar's edge, such as 0.9, out of the bar below
_BARS = 68  # over the scores' range: 0.025 each with the default weights
_SAMPLES_PER_REASON = 5
_LONGEST_TEXT = 300
_WIDTH, _HEIGHT, _MARGIN = 880, 200, 24
_MEANINGS = {code: field.description for code, field in Rules.model_fields.items()} | {
    LOW_SCORE: "The score is under the threshold",
    LOW_QUALITY: "The quality is not among the best",
    "malformed": "The row or unit holds no pair",
    "refused": "A reviewer rejected it in a translator's tool",
}


@dataclass(frozen=True)
class Bar:
    low: float
    high: float
    passed_rules: int
    failed_rules: int


@dataclass(frozen=True)
class Sample:
    index: int
    source: str
    target: str
    score: float | None
    accepted: bool
    reasons: list[str]
    estimated: bool = False
    quality: float | None = None
    evidence: list[Evidence] = field(default_factory=list)


@dataclass(frozen=True)
class FilterReport:
    threshold: float
    total: int
    accepted: int
    histogram: list[Bar]  # of the pairs that have a score, whatever the threshold
    reasons: dict[str, int]
    samples: list[Sample]  # those nearest the threshold on both sides, and then some for each rule
    estimated: int = 0  # pairs whose scores `fast` estimated


class ReportBuilder:
    def __init__(self, threshold: float, highest_score: float) -> None:
        self._threshold, self.bar_width = threshold, highest_score / _BARS
        self._counts: Counter[tuple[int | None, tuple[str, ...]]] = Counter()  # by bar and reasons
        self._estimated = 0
        # A heap of ranked samples for each verdict and combination of rules.
        self._samples: defaultdict[tuple[bool, tuple[str, ...]], list[tuple[float, int, Sample]]]
        self._samples = defaultdict(list)

    def count(self, verdict: Verdict, pairs: int = 1) -> None:
        bar = None
        if verdict.scores:
            bar = math.floor(min(max(verdict.scores.score / self.bar_width + EDGE, -2 * _BARS), 2 * _BARS))
        self._counts[bar, verdict.reasons] += pairs
        self._estimated += pairs * verdict.estimated

    def offer(self, index: int, pair: Pair, verdict: Verdict) -> None:
        """The samples are the doubtful cases: the worst pairs that are kept, and the best that are not."""
        score, sign = verdict.scores.score if verdict.scores else None, -1 if verdict.accepted else 1
        rank = -math.inf if score is None else sign * score, sign * index
        best = self._samples[verdict.accepted, rule_reasons(verdict.reasons)]
        if len(best) < NEAR_THRESHOLD or rank > best[0][:2]:
            sample = Sample(
                index,
                *sample_texts(pair),
                score,
                verdict.accepted,
                list(verdict.reasons),
                verdict.estimated,
                verdict.quality,
                _in_sample(verdict.evidence),
            )
            (heapq.heappush if len(best) < NEAR_THRESHOLD else heapq.heapreplace)(best, (*rank, sample))

    def report(self) -> FilterReport:
        bars: Counter[tuple[int, bool]] = Counter()
        verdicts: Counter[tuple[str, ...]] = Counter()
        for (bar, reasons), count in self._counts.items():
            verdicts[reasons] += count
            if bar is not None:
                bars[min(max(bar, 0), _BARS - 1), not rule_reasons(reasons)] += count
        edges = [round(bar * self.bar_width, 8) for bar in range(_BARS + 1)]
        stats = FilterStats.of(verdicts, ())
        histogram = [
            Bar(edges[bar], edges[bar + 1], bars[bar, True], bars[bar, False]) for bar in range(_BARS)
        ]
        samples = self._best(True) + self._best(False) + self._examples()
        return FilterReport(
            self._threshold, stats.total, stats.accepted, histogram, stats.reasons, samples, self._estimated
        )

    def _best(self, accepted: bool, rules: tuple[str, ...] = ()) -> list[Sample]:
        """The highest score first."""
        return [sample for *_, sample in sorted(self._samples[accepted, rules], reverse=not accepted)]

    def _examples(self) -> list[Sample]:
        """Some pairs for each rule. Those that break the fewest rules show it most clearly."""
        examples: list[Sample] = []
        for _, rules in sorted((len(rules), rules) for _, rules in self._samples if rules):
            shown = min(sum(rule in each.reasons for each in examples) for rule in rules)
            examples += self._best(False, rules)[: max(_SAMPLES_PER_REASON - shown, 0)]
        return examples

    def page(self, stats: FilterStats, signature: str) -> str:
        sections = [f'<p class="warning">{escape(warning)}</p>' for warning in stats.warnings]
        if any(bar is not None for bar, _ in self._counts):
            sections.append(f"<h2>Scores</h2>{self._chart()}")
        if self._estimated:
            sections.append(f"<p>{self._estimated:,} of the scores are estimates. Below, ≈ marks those.</p>")
        if stats.reasons:
            sections.append(f"<h2>Reasons</h2><p>A pair may have several.</p>{_reasons(stats)}")
        for accepted, title in ((True, "Kept"), (False, "Rejected")):
            if near := [sample for sample in self._best(accepted) if sample.score is not None]:
                sections.append(f"<h2>{title}, nearest the threshold</h2>{_samples(near)}")
        examples = self._examples()
        for reason in rule_reasons(stats.reasons):
            chosen = [sample for sample in examples if reason in sample.reasons][:_SAMPLES_PER_REASON]
            sections.append(f"<h2>Examples of <code>{escape(reason)}</code></h2>{_samples(chosen)}")
        template = Template(files("aligner.filtering").joinpath("report.html").read_text("utf-8"))
        return template.substitute(
            kept=f"{stats.accepted:,}",
            total=f"{stats.total:,}",
            share=f"{stats.accepted / (stats.total or 1):.1%}",
            signature=escape(signature),
            sections="\n".join(sections),
        )

    def _chart(self) -> str:
        bars: Counter[tuple[int, bool]] = Counter()
        for (bar, reasons), count in self._counts.items():
            if bar is not None:
                bars[bar, not reasons] += count
        cut = min(max(self._threshold / self.bar_width, -2 * _BARS), 2 * _BARS)
        used = [round(cut) - 4, round(cut) + 4, *(bar for bar, _ in bars)]
        steps = range(min(used) - 1, max(used) + 2)
        width = _WIDTH / len(steps)
        tallest = max(bars[step, True] + bars[step, False] for step in steps)
        marks = []
        for place, step in enumerate(steps):
            x, y, start = place * width, float(_HEIGHT), step * self.bar_width
            for accepted, kind in ((True, "kept"), (False, "rejected")):
                if count := bars[step, accepted]:
                    height = max(1, _HEIGHT * count / tallest)
                    y -= height
                    marks.append(
                        f'<rect class="{kind}" x="{x:.1f}" y="{y:.1f}" width="{width - 1:.1f}" '
                        f'height="{height:.1f}"><title>{start:.4g} to {start + self.bar_width:.4g}: '
                        f"{count:,} {kind}</title></rect>"
                    )
            if step % 4 == 0:
                marks.append(f'<text x="{x:.1f}" y="{_HEIGHT + 18}">{round(start, 6) + 0:.3g}</text>')
        edge = (cut - steps.start) * width
        return (
            f'<svg role="img" aria-label="Histogram of scores" viewBox="{-_MARGIN} {-_MARGIN} '
            f'{_WIDTH + 2 * _MARGIN} {_HEIGHT + 2 * _MARGIN}">{"".join(marks)}'
            f'<path d="M0 {_HEIGHT}H{_WIDTH}M{edge:.1f} -4V{_HEIGHT}"/>'
            f'<text x="{edge:.1f}" y="-10">threshold {self._threshold:g}</text></svg>'
            '<p><b class="kept">■</b> kept <b class="rejected">■</b> rejected. '
            f"The tallest bar holds {tallest:,} of the {bars.total():,} pairs that have a score.</p>"
        )


def _reasons(stats: FilterStats) -> str:
    rows = (
        f'<td><code>{escape(reason)}</code><td class="number">{count:,}'
        f'<td class="number">{count / stats.total:.1%}<td>{escape(_MEANINGS.get(reason) or "")}'
        for reason, count in stats.reasons.items()
    )
    return _table('<th>Reason<th class="number">Pairs<th class="number">Of all<th>Meaning', rows)


def _samples(samples: Iterable[Sample]) -> str:
    rows = (
        f'<td class="number">{sample.index + 1:,}'
        f'<td class="number">{"≈" * sample.estimated}{"" if sample.score is None else f"{sample.score:.3f}"}'
        f'<td class="number">{"" if sample.quality is None else f"{sample.quality:.2f}"}'
        + "".join(f'<td class="text" dir="auto">{_marked(sample, side)}' for side in SIDES)
        for sample in samples
    )
    numbers = "".join(f'<th class="number">{name}' for name in ("Pair", "Score", "Quality"))
    return _table(f"{numbers}<th>Source<th>Target", rows)


def _marked(sample: Sample, side: Side) -> str:
    """Where marks overlap, a rule's wins."""
    text, evidence = getattr(sample, side), [each for each in sample.evidence if each.side == side]
    edges = sorted({0, len(text), *(edge for each in evidence for edge in (each.start, each.end))})
    parts = []
    for start, end in pairwise(edges):
        reasons = {each.reason for each in evidence if each.start <= start < each.end}
        part, rules = escape(text[start:end]), escape(", ".join(sorted(reasons - {UNMATCHED})))
        parts.append(
            f'<mark title="{rules}">{part}</mark>'
            if rules
            else f'<mark class="unmatched">{part}</mark>'
            if reasons
            else part
        )
    return "".join(parts)


def _in_sample(evidence: Iterable[Evidence]) -> list[Evidence]:
    return [
        replace(each, end=min(each.end, _LONGEST_TEXT)) for each in evidence if each.start < _LONGEST_TEXT
    ]


def _table(header: str, rows: Iterable[str]) -> str:
    return "<table>" + "".join(f"\n<tr>{row}" for row in (header, *rows)) + "</table>"


def rule_reasons(reasons: Iterable[str]) -> tuple[str, ...]:
    """Those that hold at any threshold."""
    return tuple(reason for reason in reasons if reason and reason not in (LOW_SCORE, LOW_QUALITY))


def sample_texts(pair: Pair) -> tuple[str, str]:
    def shown(text: str) -> str:
        short = text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
        return short.encode(errors="replace").decode()

    return shown(pair.source), shown(pair.target)
