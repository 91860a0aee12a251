"""The commands that train a model."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import Annotated

from typer import Argument, Option

import aligner
from aligner.cli.commands.adapt import read_text
from aligner.cli.console import say, say_warnings, showing_progress
from aligner.cli.options.common import Encoding, Lines, SourceLang, Subset
from aligner.cli.options.corpus import CORPUS_HELP, IncludeRejected
from aligner.cli.options.files import READ

Name = Annotated[str, Option(help="The name under which the new model is served.")]
Promote = Annotated[bool, Option("--promote", help="Make it the default for its pair.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace a model, or an unfinished run, of this name.")
]
_FOR_A_STUDENT = Subset(
    only=("decoder_layers", "epochs", "steps", "learning_rate", "freeze_layers", "seed"),
    defaults={"decoder_layers": "half", "freeze_layers": "all"},
)


def finetune(
    train: Annotated[list[str], Argument(help=CORPUS_HELP), READ],
    name: Name,
    reading: Annotated[aligner.CorpusInput, Subset(without=("inputs",))],
    training: aligner.TrainingOptions,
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
    include_rejected: IncludeRejected = False,
    promote: Promote = False,
    overwrite: Overwrite = False,
) -> None:
    """Fine-tune a translation model, and serve it by name. Repeat the command to resume it."""
    from aligner.translation.models.registry import check_new_name

    check_new_name(name, overwrite=overwrite)  # now, and not only after torch has loaded
    with ExitStack() as stack:
        corpus = stack.enter_context(replace(reading, paths=train).open())
        reading = replace(reading, source_lang=corpus.source_lang, target_lang=corpus.target_lang)
        held_out = stack.enter_context(replace(reading, paths=dev).open()).pairs() if dev else None
        made = _pairs(stack, synthetic, corpus.source_lang, corpus.target_lang)
        result = aligner.finetune(
            corpus.pairs(),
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
    say_warnings(corpus.warnings)
    _summarize(result)


def distill(
    text: Annotated[
        list[str], Argument(help="Documents in the source language, like those to translate."), READ
    ],
    name: Name,
    target_lang: Annotated[str, Option(help="A BCP 47 code.")],
    training: Annotated[aligner.TrainingOptions, _FOR_A_STUDENT],
    source_lang: SourceLang = None,
    teacher: Annotated[str | None, Option(help="A model's name.", show_default="the pair's default")] = None,
    parallel: Annotated[
        bool,
        Option("--parallel", help="Write each sentence in one pass, and leave unsure ones to the teacher."),
    ] = False,
    dev: Annotated[
        list[str] | None,
        Option(
            help="Real pairs to judge by; twice for two files.", show_default="the teacher's translations"
        ),
        READ,
    ] = None,
    lines: Lines = False,
    encoding: Encoding = None,
    promote: Promote = False,
    overwrite: Overwrite = False,
) -> None:
    """Train a faster model on a teacher's translations, and serve it by name. Repeat it to resume."""
    source_text = read_text(text, lines, encoding)
    with ExitStack() as stack:
        held_out = _pairs(stack, dev, source_lang, target_lang)
        result = aligner.distill(
            source_text,
            name=name,
            source_lang=source_lang,
            target_lang=target_lang,
            teacher=teacher,
            parallel=parallel,
            dev=held_out,
            options=training,
            make_default=promote,
            overwrite=overwrite,
            progress=stack.enter_context(showing_progress()),
        )
    remark = "That is agreement with the teacher. To compare the two on real translations, give --dev."
    _summarize(result, None if dev else remark)


def _pairs(
    stack: ExitStack, paths: list[str] | None, *languages: str | None
) -> Iterator[aligner.Pair] | None:
    return stack.enter_context(aligner.CorpusInput(paths, *languages).open()).pairs() if paths else None


def _summarize(result: aligner.FineTuned, remark: str | None = None) -> None:
    report, name = result.report, result.report.name
    before, after, pair = report.before, report.after, f"{report.source_lang} to {report.target_lang}"
    bleu, chrf = f"{before.bleu:.1f} -> {after.bleu:.1f}", f"{before.chrf:.1f} -> {after.chrf:.1f}"
    say(f"On the dev set: BLEU {bleu}, chrF {chrf}.")
    if (share := report.training.get("share_left_to_the_teacher")) is not None:
        say(f"The student left {share:.0%} of those sentences to its teacher.")
    if remark:
        say(remark)
    say_warnings(result.warnings)
    if result.is_default:
        say(f"{name} is now the default for {pair}.")
    else:
        say(f"{name} is served by name. To make it the default for {pair}: aligner models promote {name}")
    say(f"Model card: {result.card}")
