from __future__ import annotations

from typing import Annotated, Literal

from typer import Option

import aligner
from aligner.cli.console import say, say_reasons, say_warnings, showing_progress
from aligner.cli.forecast import FILTERING, forecast_for
from aligner.cli.options.common import Subset
from aligner.cli.options.files import READ


def filter(
    corpus: aligner.CorpusInput,
    output: aligner.CorpusOutput,
    criteria: aligner.Criteria,
    rules_only: Annotated[bool, Option("--rules-only", help="The cheap rules alone: no encoder.")] = False,
    test_set: Annotated[
        list[str] | None, Option(help="Reject pairs that share a sentence with this file. Repeatable."), READ
    ] = None,
    glossary: Annotated[
        str | None, Option(help="Reject pairs that translate a term of this file otherwise."), READ
    ] = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster.")] = None,
) -> None:
    """Keep a corpus's good pairs. After a kill, the same command goes on where it stopped."""
    from aligner.filtering.rules.held_out import with_glossary, with_test_sets

    criteria = with_test_sets(criteria, test_set or (), corpus.source_lang, corpus.target_lang)
    if glossary:
        criteria = with_glossary(criteria, glossary, corpus.source_lang, corpus.target_lang)
    with showing_progress(None if rules_only else forecast_for(FILTERING, criteria)) as progress:
        result = aligner.filter_corpus(
            corpus, output, criteria, rules_only=rules_only, ray=ray, progress=progress
        )
    _summarize(result)


def cut(
    corpus: aligner.CorpusInput,
    output: Annotated[aligner.CorpusOutput, Subset(without=("scores",))],
    criteria: Annotated[aligner.Criteria, Subset(only=("settings", "weights"))],
    threshold: Annotated[float | None, Option(help="The lowest score kept.")] = None,
    best: Annotated[int | None, Option(metavar="N", help="Keep the N best pairs, in their order.")] = None,
    by: Annotated[Literal["score", "quality"], Option(help="What ranks the best pairs.")] = "score",
) -> None:
    """Cut a scored file (from `filter --all`) again, without the encoder."""
    given = criteria.model_fields_set
    if "threshold" in given and threshold is None and best is None:
        threshold = criteria.threshold_for()
    weights = criteria.weights if "weights" in given else None
    with showing_progress() as progress:
        result = aligner.cut_corpus(
            corpus, output, threshold=threshold, best=best, by=by, weights=weights, progress=progress
        )
    _summarize(result)


def _summarize(result: aligner.CorpusFiltered) -> None:
    stats = result.stats
    if result.resumed:
        say(f"Took over {result.resumed:,} verdicts from an interrupted run.")
    languages = f"{result.source_lang} to {result.target_lang}"
    say(f"Kept {stats.accepted:,} of {stats.total:,} pairs ({languages}); rejected {stats.rejected:,}.")
    say_reasons(stats.reasons)
    if result.estimated:
        say(f"The scores of {result.estimated:,} pairs are estimates.")
    say(f"Signature: {result.signature}")
    say_warnings(stats.warnings)
