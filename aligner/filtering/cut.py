"""New verdicts from the scores that a file already holds."""

import math
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Literal, get_args

import numpy as np

from aligner.errors import InputError
from aligner.filtering.corpus import SHARD_SIZE, survey
from aligner.filtering.criteria import Criteria
from aligner.filtering.evidence import evidence_from_text
from aligner.filtering.judge import (
    ESTIMATED,
    EVIDENCE,
    LOW_QUALITY,
    LOW_SCORE,
    QUALITY,
    SCORE_FIELDS,
    Verdict,
)
from aligner.filtering.outputs import MALFORMED, CorpusFiltered, CorpusOutput, OutputLike, Sorter
from aligner.filtering.report import ReportBuilder, rule_reasons
from aligner.filtering.rules.checks import is_blank
from aligner.formats.corpus_input import CorpusInput, CorpusLike
from aligner.formats.marks import BOOLEANS
from aligner.formats.record import Record
from aligner.runtime.progress import Progress, silent
from aligner.scoring.fused import Scores, Weights
from aligner.version import VERSION

Ranking = Literal["score", "quality"]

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
    by: Ranking = "score",
    weights: Weights | Mapping[str, float] | None = None,
    progress: Progress = silent,
) -> CorpusFiltered:
    """Keep the pairs that reach `threshold`, and of those the `best`, in their order. Rule rejections stand.

    `by` says what ranks the best. With `weights`, each score is first summed anew from its three parts.
    """
    if threshold is None and best is None:
        raise InputError("say where to cut: give a threshold, or how many of the best pairs to keep")
    if (best is not None and best < 1) or (threshold is not None and not math.isfinite(threshold)):
        raise InputError("the threshold must be a finite number, and the number of pairs 1 or more")
    if by not in get_args(Ranking) or (by != "score" and best is None):
        raise InputError("the best pairs are ranked by score or by quality; say how many of them to keep")
    corpus, output = CorpusInput.of(corpus), CorpusOutput.of(output)
    output.check(corpus.files)
    weights = Criteria.of(weights=weights).weights if weights else None
    lowest = -math.inf if threshold is None else threshold
    last, ties = (
        (-math.inf, 0) if best is None else _last_of_best(corpus, weights, lowest, best, by, progress)
    )
    lowest = max(lowest, last) if by == "score" else lowest

    with ExitStack() as stack:
        opened = stack.enter_context(corpus.open())
        survey(opened, Criteria())  # TMX and XLIFF need the languages
        shown = lowest if math.isfinite(lowest) else 0
        report = ReportBuilder(shown, max((weights or Weights()).total, abs(shown)))
        # The input holds earlier verdicts, so even the kept pairs get theirs anew.
        sorter = Sorter(stack, opened, replace(output, scores=True), ["score", "accepted", "reasons"], report)
        for record, verdict in _ruled(opened.records, weights, "Cutting", progress):
            verdict = verdict_at(lowest, verdict)
            if verdict.accepted:
                rank = _rank(verdict, by)
                ties -= rank == last
                if rank < last or (rank == last and ties < 0):
                    verdict = replace(verdict, reasons=(LOW_SCORE if by == "score" else LOW_QUALITY,))
            sorter.add(record, verdict)
        named = weights and ",".join(f"{name}={weight:g}" for name, weight in weights)
        parts = {"version": VERSION, "weights": named, "threshold": threshold, "best": best}
        parts["by"] = None if by == "score" else by
        signature = "|".join(f"{name}:{value}" for name, value in parts.items() if value is not None)
        return sorter.finish(signature, [_ESTIMATES.format(sorter.estimated)] if sorter.estimated else [])


def verdict_at(threshold: float, earlier: Verdict) -> Verdict:
    """What a verdict becomes at another threshold. The rules' reasons stand."""
    is_low = bool(earlier.scores and earlier.scores.score < threshold)
    return replace(earlier, reasons=(LOW_SCORE,) * is_low + rule_reasons(earlier.reasons))


def _last_of_best(
    corpus: CorpusInput, weights: Weights | None, threshold: float, best: int, by: Ranking, progress: Progress
) -> tuple[float, int]:
    """The lowest rank among the best, and how many of the pairs with just that rank belong to them."""
    if not corpus.can_be_reread:
        raise InputError("finding the best pairs takes two passes, so it needs a file and not a pipe")
    with corpus.open() as opened:
        verdicts = (verdict for _, verdict in _ruled(opened.records, weights, "Ranking", progress))
        eligible = (verdict for verdict in verdicts if verdict_at(threshold, verdict).accepted)
        ranks = np.fromiter((_rank(verdict, by) for verdict in eligible), np.float64)
    if len(ranks) <= best:
        return -math.inf, 0
    ranks.partition(-best)
    return float(ranks[-best]), int((ranks[-best:] == ranks[-best]).sum())


def _rank(verdict: Verdict, by: Ranking) -> float:
    rank = verdict.quality if by == "quality" else verdict.scores.score if verdict.scores else None
    if rank is None:
        raise InputError(f"a pair has no {by}; write a scored file with `aligner filter --all` and LaBSE")
    return rank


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
            estimated = BOOLEANS.get((record.field(ESTIMATED) or "").lower(), False)
            evidence = evidence_from_text(record.field(EVIDENCE) or "")
            yield record, Verdict(scores, reasons, estimated, _quality(record), evidence)
        elif record.malformed:
            yield record, MALFORMED
        elif is_blank(record.pair.source) or is_blank(record.pair.target):
            yield record, Verdict(None, ("empty",))
        else:
            lacking = "bleu, cosine and manhattan" if weights else "score"
            raise InputError(
                f"pair {number} has no {lacking}; write a scored file with `aligner filter --all`"
            )


def _quality(record: Record) -> float | None:
    """A file from another tool may use the column's name for something else."""
    with suppress(InputError):
        if (quality := record.number(QUALITY)) is not None and math.isfinite(quality):
            return quality
    return None


def _scores(record: Record, weights: Weights | None) -> Scores | None:
    """A file from another tool may have the score alone."""
    numbers = [record.number(name) for name in (SCORE_FIELDS[1:] if weights else SCORE_FIELDS[:1])]
    known = [number for number in numbers if number is not None and math.isfinite(number)]
    if len(known) < len(numbers):
        return None
    return Scores.of(weights, *known) if weights else Scores(known[0], math.nan, math.nan, math.nan)
