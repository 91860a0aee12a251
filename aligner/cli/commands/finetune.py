from contextlib import ExitStack
from functools import partial
from typing import Annotated

from typer import Argument, Option

from aligner.cli.console import say_caveats, showing_progress
from aligner.cli.options import common as options
from aligner.cli.options import corpus as corpus_options
from aligner.cli.options import training as training_options
from aligner.cli.options.files import READ
from aligner.cli.options.training import options_among, pairs_in, setting, summarize


def finetune(
    train: Annotated[
        list[str], Argument(help="A corpus, two line-aligned files, or several corpora of one shape."), READ
    ],
    name: training_options.Name,
    base: Annotated[
        str | None,
        Option(
            help="The parent: a model's name, a folder or a hub id.",
            show_default="the pair's pretrained model",
        ),
    ] = None,
    dev: Annotated[
        list[str] | None,
        Option(help="A dev corpus; twice for two files.", show_default="held out from TRAIN"),
        READ,
    ] = None,
    synthetic: Annotated[
        list[str] | None,
        Option(help="Pairs from `aligner backtranslate`: trained on, and never held out. Repeatable."),
        READ,
    ] = None,
    include_rejected: corpus_options.IncludeRejected = False,
    source_lang: options.SourceLang = None,
    target_lang: options.TargetLang = None,
    columns: corpus_options.Columns = None,
    input_format: corpus_options.InputFormat = None,
    encoding: options.Encoding = None,
    promote: training_options.Promote = False,
    overwrite: training_options.Overwrite = False,
    epochs: training_options.Epochs = None,
    steps: training_options.Steps = None,
    learning_rate: training_options.LearningRate = None,
    batch_tokens: Annotated[int | None, setting("Tokens in a batch, both sides counted.")] = None,
    weight_decay: Annotated[float | None, setting("AdamW's.", "0.01")] = None,
    dropout: Annotated[float | None, setting("The rate.", "0.1 in runs of over 2 epochs")] = None,
    freeze_layers: Annotated[int | None, setting("Leave this many lower encoder layers as they are.")] = None,
    decoder_layers: Annotated[
        int | None, setting("Prune the decoder to this many, as for a student.")
    ] = None,
    patience: Annotated[int | None, setting("Stop after this many evaluations with no gain.", "3")] = None,
    average: Annotated[int | None, setting("Average up to this many best checkpoints.", "3")] = None,
    prompt: Annotated[str | None, setting("What precedes each sentence, such as >>fra<<.")] = None,
    random_weights: Annotated[bool, setting("Keep only the parent's shape, as a baseline.", False)] = False,
    seed: training_options.Seed = None,
) -> None:
    """Fine-tune a translation model, and serve it by name. Repeat the command to resume it."""
    training = options_among(locals())
    from aligner.formats.corpus_input import CorpusInput
    from aligner.translation.models.registry import check_new_name

    check_new_name(name, overwrite=overwrite)
    read = partial(corpus_options.corpus_input, encoding=encoding, format=input_format, columns=columns)
    with ExitStack() as stack:
        corpus = stack.enter_context(read(train, (source_lang, target_lang)).open())
        languages = corpus.source_lang, corpus.target_lang
        held_out = pairs_in(read(dev, languages), stack) if dev else None
        made = pairs_in(CorpusInput(synthetic, *languages), stack) if synthetic else None
        from aligner.training.finetune import finetune

        result = finetune(
            (record.pair for record in corpus),
            name=name,
            base=base,
            dev=held_out,
            synthetic=made,
            source_lang=corpus.source_lang,
            target_lang=corpus.target_lang,
            options=training,
            include_rejected=include_rejected,
            make_default=promote,
            overwrite=overwrite,
            progress=stack.enter_context(showing_progress()),
        )

    say_caveats(0, corpus.warnings)
    report = result.report
    warning = f"Warning: {name} scores below {report.base}. Filter the corpus, or lower --learning-rate."
    summarize(result, warning if report.after.chrf < report.before.chrf else None)
