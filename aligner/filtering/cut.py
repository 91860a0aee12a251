"""New verdicts from the scores that a file already holds."""

import math
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from dataclasses import replace

import numpy as np

from aligner.errors import InputError
from aligner.filtering.corpus import SHARD_SIZE, survey
from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import ESTIMATED, LOW_SCORE, SCORE_FIELDS, Verdict
from aligner.filtering.outputs import MALFORMED, CorpusFiltered, CorpusOutput, OutputLike, Sorter
from aligner.filtering.report import ReportBuilder, rule_reasons
from aligner.filtering.rules.checks import is_blank
from aligner.formats.corpus_input import CorpusInput, CorpusLike
from aligner.formats.marks import BOOLEANS
from aligner.formats.record import Record
from aligner.runtime.progress import Progress, silent
from aligner.scoring.fused import Scores, Weights
from aligner.version import VERSION

_ESTIMATES = (
    "{:,} of the scores are estimates of a fast run, and serve only the threshold that they were made for. "
    "Pairs near this cut may be on its wrong side; to be exact, filter again without --fast"
)


def cut_corpus(
    corpus: CorpusLike,
    output: OutputLike,
    *,
    threshold: float | None = None,
    best: int | None = None,
    weights: Weights | Mapping[str, float] | None = None,
    progress: Progress = silent,
) -> CorpusFiltered:
    """Keep the pairs that reach `threshold`, and of those the `best`, in their order. Rule rejections stand.

    With `weights`, each score is first summed anew from its three parts.
    """
    if threshold is None and best is None:
        raise InputError("say where to cut: give a threshold, or how many of the best pairs to keep")
    if (best is not None and best < 1) or (threshold is not None and not math.isfinite(threshold)):
        raise InputError("the threshold must be a finite number, and the number of pairs 1 or more")
    corpus, output = CorpusInput.of(corpus), CorpusOutput.of(output)
    output.check(corpus.files)
    weights = Criteria.of(weights=weights).weights if weights else None
    lowest, ties = -math.inf if threshold is None else threshold, math.inf
    if best is not None:
        lowest, ties = _lowest_of_best(corpus, weights, lowest, best, progress)

    with ExitStack() as stack:
        opened = stack.enter_context(corpus.open())
        survey(opened, Criteria())  # TMX and XLIFF need the languages
        shown = lowest if math.isfinite(lowest) else 0
        report = ReportBuilder(shown, max((weights or Weights()).total, abs(shown)))
        # The input holds earlier verdicts, so even the kept pairs get theirs anew.
        sorter = Sorter(stack, opened, replace(output, scores=True), ["score", "accepted", "reasons"], report)
        for record, verdict in _ruled(opened.records, weights, "Cutting", progress):
            is_tied = bool(verdict.accepted and verdict.scores and verdict.scores.score == lowest)
            ties -= is_tied
            sorter.add(record, verdict_at(math.inf if is_tied and ties < 0 else lowest, verdict))
        named = weights and ",".join(f"{name}={weight:g}" for name, weight in weights)
        parts = {"version": VERSION, "weights": named, "threshold": threshold, "best": best}
        signature = "|".join(f"{name}:{value}" for name, value in parts.items() if value is not None)
        return sorter.finish(signature, [_ESTIMATES.format(sorter.estimated)] if sorter.estimated else [])


def verdict_at(threshold: float, earlier: Verdict) -> Verdict:
    """What a verdict becomes at another threshold. The rules' reasons stand."""
    is_low = bool(earlier.scores and earlier.scores.score < threshold)
    return replace(earlier, reasons=(LOW_SCORE,) * is_low + rule_reasons(earlier.reasons))


def _lowest_of_best(
    corpus: CorpusInput, weights: Weights | None, threshold: float, best: int, progress: Progress
) -> tuple[float, float]:
    """The lowest score among the best, and how many of the pairs with just that score belong to them."""
    if not corpus.can_be_reread:
        raise InputError("finding the best pairs takes two passes, so it needs a file and not a pipe")
    with corpus.open() as opened:
        verdicts = (verdict for _, verdict in _ruled(opened.records, weights, "Ranking", progress))
        eligible = (verdict.scores.score for verdict in verdicts if verdict.accepted and verdict.scores)
        scores = np.fromiter((score for score in eligible if score >= threshold), np.float64)
    if len(scores) <= best:
        return threshold, math.inf
    scores.partition(-best)
    return float(scores[-best]), int((scores[-best:] == scores[-best]).sum())


def _ruled(
    records: Iterator[Record], weights: Weights | None, stage: str, progress: Progress
) -> Iterator[tuple[Record, Verdict]]:
    """Each record with its scores, and the rules' objections alone."""
    for number, record in enumerate(records, 1):
        if number % SHARD_SIZE == 0:
            progress(stage, number, None)
        reasons = rule_reasons(map(str.strip, (record.field("reasons") or "").split(",")))
        scores = None if record.malformed else _scores(record, weights)
        if scores or reasons:
            yield (
                record,
                Verdict(scores, reasons, BOOLEANS.get((record.field(ESTIMATED) or "").lower(), False)),
            )
        elif record.malformed:
            yield record, MALFORMED
        elif is_blank(record.pair.source) or is_blank(record.pair.target):
            yield record, Verdict(None, ("empty",))
        else:
            lacking = "bleu, cosine and manhattan" if weights else "score"
            raise InputError(
                f"pair {number} has no {lacking}; write a scored file with `aligner filter --all`"
            )


def _scores(record: Record, weights: Weights | None) -> Scores | None:
    """A file from another tool may have the score alone."""
    numbers = [record.number(name) for name in (SCORE_FIELDS[1:] if weights else SCORE_FIELDS[:1])]
    known = [number for number in numbers if number is not None and math.isfinite(number)]
    if len(known) < len(numbers):
        return None
    return Scores.of(weights, *known) if weights else Scores(known[0], math.nan, math.nan, math.nan)
