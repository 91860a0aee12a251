"""One page that shows what a run did. What it remembers does not grow with the corpus."""

import heapq
import math
import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template
from typing import NamedTuple

from aligner.filtering.judge import LOW_SCORE, Verdict
from aligner.filtering.pairs import FilterStats
from aligner.filtering.rules.parameters import Rules
from aligner.pair import Pair

BINS = 68  # over the scores' range: 0.025 each with the default weights
NEAR_THRESHOLD = 10  # on each side
A_REASON = 5
_LONGEST_TEXT = 300
_WIDTH, _HEIGHT, _MARGIN = 880, 200, 24
_MEANINGS = {code: field.description for code, field in Rules.model_fields.items()} | {
    LOW_SCORE: "The score is under the threshold",
    "malformed": "The row or unit holds no pair",
}


class _Sample(NamedTuple):
    rank: float
    number: int
    score: float | None
    source: str
    target: str


class Report:
    def __init__(self, threshold: float, highest_score: float) -> None:
        self._threshold = threshold
        self._step = max(highest_score, abs(threshold)) / BINS
        self._bins: Counter[tuple[int, bool]] = Counter()  # by steps from the threshold, and verdict
        self._near: dict[bool, list[_Sample]] = {True: [], False: []}
        self._by_reason: defaultdict[str, list[_Sample]] = defaultdict(list)
        self._chance = random.Random(0)

    def add(self, number: int, pair: Pair, verdict: Verdict) -> None:
        score = verdict.scores.score if verdict.scores else None

        def offer(best: list[_Sample], size: int, rank: float) -> None:
            if len(best) < size or rank > best[0].rank:
                texts = shortened(pair.source), shortened(pair.target)
                heapq.heappush(best, _Sample(rank, number, score, *texts))
                if len(best) > size:
                    heapq.heappop(best)

        for reason in verdict.reasons:
            offer(self._by_reason[reason], A_REASON, self._chance.random())
        if score is not None:
            steps = min(max((score - self._threshold) / self._step, -BINS), BINS)
            self._bins[math.floor(steps), verdict.accepted] += 1
            if verdict.reasons in ((), (LOW_SCORE,)):
                offer(self._near[verdict.accepted], NEAR_THRESHOLD, -abs(score - self._threshold))

    def page(self, stats: FilterStats, signature: str) -> str:
        sections = [f'<p class="warning">{escape(warning)}</p>' for warning in stats.warnings]
        if self._bins:
            sections.append(f"<h2>Scores</h2>{self._histogram()}")
        if stats.reasons:
            sections.append(f"<h2>Reasons</h2><p>A pair may have several.</p>{_reasons(stats)}")
        for accepted, title in ((True, "Kept"), (False, "Rejected")):
            if near := sorted(self._near[accepted], key=lambda sample: -(sample.score or 0)):
                sections.append(f"<h2>{title}, nearest the threshold</h2>{_samples(near)}")
        for reason in stats.reasons:
            chosen = sorted(self._by_reason[reason], key=lambda sample: sample.number)
            sections.append(f"<h2>Examples of <code>{escape(reason)}</code></h2>{_samples(chosen)}")
        template = Template(files("aligner.filtering").joinpath("report.html").read_text("utf-8"))
        return template.substitute(
            kept=f"{stats.accepted:,}",
            total=f"{stats.total:,}",
            share=f"{stats.accepted / (stats.total or 1):.1%}",
            signature=escape(signature),
            sections="\n".join(sections),
        )

    def _histogram(self) -> str:
        used = [step for step, _ in self._bins]
        steps = range(min(-4, *used) - 1, max(4, *used) + 2)
        width = _WIDTH / len(steps)
        tallest = max(self._bins[step, True] + self._bins[step, False] for step in steps)
        marks = []
        for place, step in enumerate(steps):
            x, y, start = place * width, float(_HEIGHT), self._threshold + step * self._step
            for accepted, kind in ((True, "kept"), (False, "rejected")):
                if count := self._bins[step, accepted]:
                    height = max(1, _HEIGHT * count / tallest)
                    y -= height
                    marks.append(
                        f'<rect class="{kind}" x="{x:.1f}" y="{y:.1f}" width="{width - 1:.1f}" '
                        f'height="{height:.1f}"><title>{start:.4g} to {start + self._step:.4g}: '
                        f"{count:,} {kind}</title></rect>"
                    )
            if step % 4 == 0:
                marks.append(f'<text x="{x:.1f}" y="{_HEIGHT + 18}">{round(start, 6) + 0:.3g}</text>')
        edge = -steps.start * width
        return (
            f'<svg role="img" aria-label="Histogram of scores" viewBox="{-_MARGIN} {-_MARGIN} '
            f'{_WIDTH + 2 * _MARGIN} {_HEIGHT + 2 * _MARGIN}">{"".join(marks)}'
            f'<path d="M0 {_HEIGHT}H{_WIDTH}M{edge:.1f} -4V{_HEIGHT}"/>'
            f'<text x="{edge:.1f}" y="-10">threshold {self._threshold:g}</text></svg>'
            '<p><b class="kept">■</b> kept <b class="rejected">■</b> rejected. '
            f"The tallest bar holds {tallest:,} of the {self._bins.total():,} pairs that have a score.</p>"
        )


def _reasons(stats: FilterStats) -> str:
    rows = (
        f'<td><code>{escape(reason)}</code><td class="number">{count:,}'
        f'<td class="number">{count / stats.total:.1%}<td>{escape(_MEANINGS.get(reason) or "")}'
        for reason, count in stats.reasons.items()
    )
    return _table('<th>Reason<th class="number">Pairs<th class="number">Of all<th>Meaning', rows)


def _samples(samples: Iterable[_Sample]) -> str:
    rows = (
        f'<td class="number">{sample.number:,}'
        f'<td class="number">{"" if sample.score is None else f"{sample.score:.3f}"}'
        + "".join(f'<td class="text" dir="auto">{escape(text)}' for text in (sample.source, sample.target))
        for sample in samples
    )
    return _table('<th class="number">Pair<th class="number">Score<th>Source<th>Target', rows)


def _table(header: str, rows: Iterable[str]) -> str:
    return "<table>" + "".join(f"\n<tr>{row}" for row in (header, *rows)) + "</table>"


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]}…"
