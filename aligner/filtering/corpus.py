"""Filtering a corpus of any size, in one streaming pass of shards."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from typing import Unpack

from aligner.errors import InputError
from aligner.filtering.criteria import Criteria, CriteriaChanges
from aligner.filtering.judge import Judge, Verdict, bleu_source, score_fields
from aligner.filtering.outputs import (
    MALFORMED,
    REFUSED,
    CorpusFiltered,
    CorpusOutput,
    OutputLike,
    Sink,
    Sorter,
)
from aligner.filtering.pairs import LANGUAGE_SAMPLE, Screened, judge_for
from aligner.filtering.report import ReportBuilder
from aligner.filtering.rules.duplicates import DuplicateIndex
from aligner.formats.corpus_input import CorpusInput, CorpusLike
from aligner.formats.record import Corpus, Record, peek
from aligner.pair import Pair
from aligner.runtime import hardware
from aligner.runtime.checkpoints import Checkpoints
from aligner.runtime.cluster import ClusterError, ordered_map
from aligner.runtime.paths import StrPath
from aligner.runtime.progress import Progress, silent

log = logging.getLogger(__name__)

SHARD_SIZE = 1000

# One shard's Python runs while others are in the encoder or in a kernel. More would only wait for the GIL.
_MOST_FAST_THREADS = 4


def filter_corpus(
    corpus: CorpusLike,
    output: OutputLike,
    criteria: Criteria | None = None,
    *,
    rules_only: bool = False,
    repair: bool = False,
    encoder: str | None = None,
    ray: str | None = None,
    progress: Progress = silent,
    **changes: Unpack[CriteriaChanges],
) -> CorpusFiltered:
    """Write the pairs that meet the criteria, in order. After a kill, it goes on where it stopped.

    `rules_only` loads no encoder. `ray` is the address of a cluster that judges the shards.
    With `repair`, the repaired texts are judged and written.
    """
    corpus, output, criteria = (
        CorpusInput.of(corpus),
        CorpusOutput.of(output),
        Criteria.of(criteria, **changes),
    )
    corpus = replace(corpus, repair=True) if repair else corpus
    output.check(corpus.files)
    if rules_only and output.scores:
        raise InputError("a run with the rules alone has no scores to write")

    def sorter(stack: ExitStack, opened: Corpus) -> Sorter:
        report = ReportBuilder(usual_threshold(criteria, opened), criteria.weights.total)
        return Sorter(stack, opened, output, () if rules_only else score_fields(criteria), report)

    result_file = None if rules_only else output.files[0]
    return judge_corpus(corpus, criteria, sorter, result_file, encoder=encoder, ray=ray, progress=progress)


def judge_corpus(
    corpus: CorpusInput,
    criteria: Criteria,
    open_sink: Callable[[ExitStack, Corpus], Sink],
    result_file: StrPath | None,
    *,
    encoder: str | None = None,
    ray: str | None = None,
    progress: Progress = silent,
) -> CorpusFiltered:
    """Give a sink each record with its verdict.

    Checkpoints are kept next to `result_file`. Without one, only the rules are run, which need none.
    """
    with ExitStack() as stack:
        opened = stack.enter_context(corpus.open())
        head, judge, warnings = survey(opened, criteria, encoder)
        for warning in warnings:  # said at once, since the run may take hours
            log.warning("Warning: %s", warning)
        sink = open_sink(stack, opened)

        total = len(head) if len(head) < LANGUAGE_SAMPLE else None
        shards = _shards(opened.records, criteria)

        def within_shard(stage: str, done: int, fresh: int | None) -> None:
            if done != fresh:  # a shard's end is reported once it is saved
                progress("Filtering", sink.count + done, total)

        judged: Iterator[tuple[_Shard, list[Verdict], bool]]
        if result_file is None:
            checkpoints = None
            judged = ((*each, False) for each in ordered_map(_Work(judge, None), shards, _fresh, ray))
        else:
            total = total or _count(corpus, progress)
            threads = min(hardware.cores(), _MOST_FAST_THREADS) if criteria.fast else 1
            work = _Work(judge, judge.signature(), silent if ray or threads > 1 else within_shard)
            recipe = work.signature, judge.source_lang, judge.target_lang, criteria
            checkpoints = Checkpoints(list[Verdict], result_file, recipe, _pairs(head))
            judged = checkpoints.map(work, shards, _fresh, ray, threads)

        resumed, bleu_sources = 0, set()
        for shard, verdicts, was_saved in judged:
            resumed += len(shard.records) * was_saved
            if checkpoints and shard.screened.fresh:
                bleu_sources.update(bleu_source(shard.screened.fresh).split("+"))
            in_order = iter(shard.screened.verdicts(verdicts))
            for record in shard.records:
                verdict = MALFORMED if record.malformed else next(in_order)
                sink.add(record, REFUSED if record.is_refused else verdict)
            progress("Filtering", sink.count, total)
        sources = "+".join(sorted(bleu_sources)) or bleu_source([])
        result = sink.finish(judge.signature(sources if checkpoints else None), warnings, resumed)
    if checkpoints:
        checkpoints.remove()
    return result


def survey(
    corpus: Corpus, criteria: Criteria, encoder: str | None = None
) -> tuple[list[Record], Judge, list[str]]:
    """Peeks at the first records, and fills in the languages. Returns the records, a judge and warnings."""
    head, corpus.records = peek(corpus.records, LANGUAGE_SAMPLE)
    judge, warnings = judge_for(_pairs(head), criteria, corpus.source_lang, corpus.target_lang, encoder)
    corpus.source_lang = corpus.source_lang or judge.source_lang
    corpus.target_lang = corpus.target_lang or judge.target_lang
    return head, judge, warnings


def usual_threshold(criteria: Criteria, corpus: Corpus) -> float:
    """The one threshold to show for a corpus, of which only some pairs may have translations."""
    return criteria.threshold_for(has_translation=any("translation" in name for name in corpus.pair_fields))


@dataclass(frozen=True)
class _Shard:
    records: list[Record]
    screened: Screened


@dataclass(frozen=True)
class _Work:
    """The part that a cluster can do."""

    judge: Judge
    signature: str | None  # None for the rules alone
    progress: Progress = silent

    def __call__(self, pairs: list[Pair]) -> list[Verdict]:
        if self.signature is None:
            return self.judge.verdicts_by_rules(pairs)
        if pairs and (own := self.judge.signature()) != self.signature:
            raise ClusterError(f"the run began with {self.signature}, but a worker has {own}")
        return self.judge.verdicts(pairs, self.progress)


def _shards(records: Iterator[Record], criteria: Criteria) -> Iterator[_Shard]:
    earlier = DuplicateIndex(criteria.rules)
    while part := list(islice(records, SHARD_SIZE)):
        yield _Shard(part, Screened.of(_pairs(part), earlier))


def _fresh(shard: _Shard) -> list[Pair]:
    return shard.screened.fresh


def _pairs(records: Iterable[Record]) -> list[Pair]:
    return [record.pair for record in records if not record.malformed]


def _count(corpus: CorpusInput, progress: Progress) -> int | None:
    """Counting costs little next to scoring. It gives the time left, and finds a damaged file early."""
    if not corpus.can_be_reread:
        return None
    count = 0
    with corpus.open() as records:
        for count, _ in enumerate(records, 1):
            if count % SHARD_SIZE == 0:
                progress("Counting", count, None)
    return count
