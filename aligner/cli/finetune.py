from contextlib import ExitStack
from functools import partial
from typing import Annotated, Any

from typer import Argument, Option

from aligner.cli import corpus_options, options
from aligner.cli.console import say, showing_progress


def _training(help: str, default: str | bool = True) -> Any:
    return Option(help=help, show_default=default, rich_help_panel="Training")


def finetune(
    train: Annotated[
        list[str], Argument(help="A corpus, two line-aligned files, or several corpora of one shape.")
    ],
    name: Annotated[str, Option(help="The name under which the new model is served.")],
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
    ] = None,
    source_lang: options.SourceLang = None,
    target_lang: options.TargetLang = None,
    columns: corpus_options.Columns = None,
    input_format: corpus_options.InputFormat = None,
    encoding: options.Encoding = None,
    promote: Annotated[bool, Option("--promote", help="Make it the default for its pair.")] = False,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a model, or an unfinished run, of this name.")
    ] = False,
    epochs: Annotated[float | None, _training("Passes over the corpus.", "2; 6 for a new language")] = None,
    steps: Annotated[int | None, _training("Updates, in place of --epochs.")] = None,
    learning_rate: Annotated[float | None, _training("Relative to each matrix's scale.")] = None,
    batch_tokens: Annotated[int | None, _training("Tokens in a batch, both sides counted.")] = None,
    weight_decay: Annotated[float | None, _training("AdamW's.", "0.01")] = None,
    dropout: Annotated[float | None, _training("The rate.", "0.1 in runs of over 2 epochs")] = None,
    freeze_layers: Annotated[
        int | None, _training("Leave this many lower encoder layers as they are.")
    ] = None,
    patience: Annotated[int | None, _training("Stop after this many evaluations with no gain.", "3")] = None,
    average: Annotated[int | None, _training("Average up to this many best checkpoints.", "3")] = None,
    prompt: Annotated[str | None, _training("What precedes each sentence, such as >>fra<<.")] = None,
    random_weights: Annotated[bool, _training("Keep only the parent's shape, as a baseline.", False)] = False,
    seed: Annotated[int | None, _training("Decides the dev split and the order of batches.", "0")] = None,
) -> None:
    """Fine-tune a translation model, and serve it by name. Repeat the command to resume it."""
    arguments = dict(locals())
    from aligner.training.options import TrainingOptions
    from aligner.translation.registry import check_new_name
    from aligner.validation import validated

    given = {key: arguments[key] for key in TrainingOptions.model_fields if arguments[key] is not None}
    training = validated(TrainingOptions, given)
    check_new_name(name, overwrite=overwrite)
    read = partial(corpus_options.corpus_input, encoding=encoding, format=input_format, columns=columns)
    with ExitStack() as stack:
        corpus = stack.enter_context(read(train, (source_lang, target_lang)).open())
        source_lang, target_lang = corpus.source_lang, corpus.target_lang
        held_out = stack.enter_context(read(dev, (source_lang, target_lang)).open()) if dev else None
        from aligner.training.finetune import finetune

        result = finetune(
            (record.pair for record in corpus),
            name=name,
            base=base,
            dev=(record.pair for record in held_out) if held_out else None,
            source_lang=source_lang,
            target_lang=target_lang,
            options=training,
            make_default=promote,
            overwrite=overwrite,
            progress=stack.enter_context(showing_progress()),
        )

    report = result.report
    before, after, pair = report.before, report.after, f"{report.source_lang} to {report.target_lang}"
    bleu, chrf = f"{before.bleu:.1f} -> {after.bleu:.1f}", f"{before.chrf:.1f} -> {after.chrf:.1f}"
    say(f"On the dev set: BLEU {bleu}, chrF {chrf}.")
    if after.chrf < before.chrf:
        say(f"Warning: {name} scores below {report.base}. Filter the corpus, or lower --learning-rate.")
    if result.is_default:
        say(f"{name} is now the default for {pair}.")
    else:
        say(f"{name} is served by name. To make it the default for {pair}: aligner models promote {name}")
    say(f"Model card: {result.card}")
