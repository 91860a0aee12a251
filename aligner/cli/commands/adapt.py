"""Commands that make use of text in one language."""

from contextlib import ExitStack
from typing import Annotated

from typer import Argument, Option

from aligner.cli.console import say, say_caveats, showing_progress
from aligner.cli.options import common as options
from aligner.cli.options import corpus as corpus_options
from aligner.cli.options import training as training_options
from aligner.cli.options.files import READ
from aligner.cli.options.training import options_among, pairs_in, setting, summarize


def backtranslate(
    text: Annotated[list[str], Argument(help="Documents in the target language; - is standard input."), READ],
    source_lang: Annotated[str, Option(help="The language to make: the source of the pairs.")],
    target_lang: Annotated[str | None, Option(help="The text's language; detected when left out.")] = None,
    model: Annotated[
        str | None, Option(help="A model from the target language to the source.", show_default="the default")
    ] = None,
    output: corpus_options.Outputs = None,
    output_format: options.OutputFormat = None,
    lines: options.Lines = False,
    encoding: options.Encoding = None,
    settings: options.SettingsFile = None,
    threshold: options.Threshold = None,
    rule: options.RuleChanges = None,
) -> None:
    """Make filtered pairs from target-language text, for `aligner finetune --synthetic`."""
    from aligner.cli.options.criteria import criteria_from
    from aligner.training.backtranslation import backtranslate

    with showing_progress() as progress:
        result = backtranslate(
            _read(text, lines, encoding),
            output or "-",
            source_lang=source_lang,
            target_lang=target_lang,
            model=model,
            criteria=criteria_from(settings, None, threshold, rule),
            format=output_format,
            progress=progress,
        )
    stats = result.filtered.stats
    say(f"Kept {stats.accepted:,} of {stats.total:,} pairs made with {result.model}.")
    for reason, count in stats.reasons.items():
        say(f"{count:>11,}  {reason}")
    if result.untranslated:
        say(f"Sentences that the model failed on, left out: {result.untranslated:,}.")
    say(f"Signature: {result.filtered.signature}")


def select(
    sample: Annotated[
        list[str], Option(help="A document of your domain, in either language. Repeatable."), READ
    ],
    best: Annotated[int, Option(metavar="N", help="Keep the N nearest pairs, in their order.")],
    inputs: corpus_options.Inputs = None,
    output: corpus_options.Outputs = None,
    lines: Annotated[bool, Option("--lines", help="The sample has one sentence a line already.")] = False,
    include_rejected: corpus_options.IncludeRejected = False,
    source_lang: options.SourceLang = None,
    target_lang: options.TargetLang = None,
    columns: corpus_options.Columns = None,
    encoding: options.Encoding = None,
    input_format: corpus_options.InputFormat = None,
    output_format: options.OutputFormat = None,
) -> None:
    """Keep the pairs of a corpus that are nearest to a sample of your domain."""
    from aligner.training.selection import select

    corpus = corpus_options.corpus_input(inputs, (source_lang, target_lang), encoding, input_format, columns)
    text = _read(sample, lines, None)
    with showing_progress() as progress:
        result = select(
            corpus,
            output or "-",
            sample=text,
            best=best,
            include_rejected=include_rejected,
            format=output_format,
            progress=progress,
        )
    say(f"Kept {result.kept:,} of {result.total:,} pairs, by their {result.side} side.")
    say_caveats(result.rejected, result.warnings)


def distill(
    text: Annotated[
        list[str], Argument(help="Documents in the source language, like those to translate."), READ
    ],
    name: training_options.Name,
    target_lang: Annotated[str, Option(help="A BCP 47 code.")],
    source_lang: options.SourceLang = None,
    teacher: Annotated[str | None, Option(help="A model's name.", show_default="the pair's default")] = None,
    dev: Annotated[
        list[str] | None,
        Option(
            help="Real pairs to judge by; twice for two files.", show_default="the teacher's translations"
        ),
        READ,
    ] = None,
    lines: options.Lines = False,
    encoding: options.Encoding = None,
    promote: training_options.Promote = False,
    overwrite: training_options.Overwrite = False,
    decoder_layers: Annotated[int | None, setting("How many the student keeps.", "half")] = None,
    epochs: training_options.Epochs = None,
    steps: training_options.Steps = None,
    learning_rate: training_options.LearningRate = None,
    freeze_layers: Annotated[
        int | None, setting("The lower encoder layers that do not learn.", "all")
    ] = None,
    seed: training_options.Seed = None,
) -> None:
    """Train a faster model on a teacher's translations, and serve it by name. Repeat it to resume."""
    training = options_among(locals())
    from aligner.formats.corpus_input import CorpusInput

    source_text = _read(text, lines, encoding)
    with ExitStack() as stack:
        held_out = pairs_in(CorpusInput(dev, source_lang, target_lang), stack) if dev else None
        from aligner.training.distillation import distill

        result = distill(
            source_text,
            name=name,
            source_lang=source_lang,
            target_lang=target_lang,
            teacher=teacher,
            dev=held_out,
            options=training,
            make_default=promote,
            overwrite=overwrite,
            progress=stack.enter_context(showing_progress()),
        )
    remark = "That is agreement with the teacher. To compare the two on real translations, give --dev."
    summarize(result, None if dev else remark)


def _read(paths: list[str], lines: bool, encoding: str | None) -> str | list[str]:
    from aligner.errors import InputError
    from aligner.formats import read_document, read_lines
    from aligner.formats.corpus import names_corpus

    if corpora := list(filter(names_corpus, paths)):
        raise InputError(f"{corpora[0]} is a corpus of pairs; give text in one language")
    if lines:
        return [line for path in paths for line in read_lines(path, encoding)]
    return "\n\n".join(read_document(path, encoding) for path in paths)
