from typing import TYPE_CHECKING, Annotated

from typer import Option

from aligner.cli.console import say, showing_progress
from aligner.cli.options import common as options
from aligner.cli.options import corpus as corpus_options
from aligner.cli.options.files import READ

if TYPE_CHECKING:
    from aligner.filtering.outputs import CorpusFiltered


def filter(
    inputs: corpus_options.Inputs = None,
    output: corpus_options.Outputs = None,
    rejected: corpus_options.Rejected = None,
    report: corpus_options.Report = None,
    scores: Annotated[bool, Option("--scores", help="Add the scores to the kept pairs.")] = False,
    all_pairs: corpus_options.AllPairs = False,
    rules_only: Annotated[bool, Option("--rules-only", help="The cheap rules alone: no encoder.")] = False,
    test_set: Annotated[
        list[str] | None, Option(help="Reject pairs that share a sentence with this file. Repeatable."), READ
    ] = None,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Ray cluster.")] = None,
    source_lang: options.SourceLang = None,
    target_lang: options.TargetLang = None,
    columns: corpus_options.Columns = None,
    encoding: options.Encoding = None,
    input_format: corpus_options.InputFormat = None,
    output_format: options.OutputFormat = None,
    settings: options.SettingsFile = None,
    threshold: options.Threshold = None,
    weights: options.WeightsText = None,
    rule: options.RuleChanges = None,
    bleu_model: options.BleuModel = None,
    fast: options.Fast = False,
) -> None:
    """Keep a corpus's good pairs. After a kill, the same command goes on where it stopped."""
    from aligner.cli.options.criteria import criteria_from
    from aligner.filtering.corpus import filter_corpus
    from aligner.filtering.outputs import CorpusOutput
    from aligner.filtering.rules.held_out import with_test_sets

    corpus = corpus_options.corpus_input(inputs, (source_lang, target_lang), encoding, input_format, columns)
    files = CorpusOutput(output or "-", rejected, report, output_format, scores, all_pairs)
    criteria = criteria_from(settings, weights, threshold, rule, bleu_model, fast)
    criteria = with_test_sets(criteria, test_set or (), source_lang, target_lang)
    with showing_progress() as progress:
        result = filter_corpus(corpus, files, criteria, rules_only=rules_only, ray=ray, progress=progress)
    _summarize(result)


def cut(
    inputs: corpus_options.Inputs = None,
    output: corpus_options.Outputs = None,
    threshold: Annotated[float | None, Option(help="The lowest score kept.")] = None,
    best: Annotated[int | None, Option(metavar="N", help="Keep the N best pairs, in their order.")] = None,
    rejected: corpus_options.Rejected = None,
    report: corpus_options.Report = None,
    all_pairs: corpus_options.AllPairs = False,
    source_lang: options.SourceLang = None,
    target_lang: options.TargetLang = None,
    columns: corpus_options.Columns = None,
    encoding: options.Encoding = None,
    input_format: corpus_options.InputFormat = None,
    output_format: options.OutputFormat = None,
    settings: options.SettingsFile = None,
    weights: options.WeightsText = None,
) -> None:
    """Cut a scored file (from `filter --all`) again, without the encoder."""
    from aligner.cli.options.criteria import criteria_from
    from aligner.filtering.cut import cut_corpus
    from aligner.filtering.outputs import CorpusOutput

    corpus = corpus_options.corpus_input(inputs, (source_lang, target_lang), encoding, input_format, columns)
    files = CorpusOutput(output or "-", rejected, report, output_format, all_pairs=all_pairs)
    criteria = criteria_from(settings, weights, None, None)
    if settings and threshold is None and best is None:
        threshold = criteria.threshold_for()
    new_weights = criteria.weights if settings or weights else None
    with showing_progress() as progress:
        result = cut_corpus(
            corpus, files, threshold=threshold, best=best, weights=new_weights, progress=progress
        )
    _summarize(result)


def _summarize(result: "CorpusFiltered") -> None:
    stats = result.stats
    if result.resumed:
        say(f"Took over {result.resumed:,} verdicts from an interrupted run.")
    languages = f"{result.source_lang} to {result.target_lang}"
    say(f"Kept {stats.accepted:,} of {stats.total:,} pairs ({languages}); rejected {stats.rejected:,}.")
    for reason, count in stats.reasons.items():
        say(f"{count:>11,}  {reason}")
    say(f"Signature: {result.signature}")
    for warning in stats.warnings:
        say(f"Warning: {warning}")
