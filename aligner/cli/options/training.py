"""What the commands that train a model share."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from aligner.cli.console import say

if TYPE_CHECKING:
    from aligner.formats.corpus_input import CorpusInput
    from aligner.pair import Pair
    from aligner.training.finetune import FineTuned
    from aligner.training.options import TrainingOptions


def setting(help: str, default: str | bool = True) -> Any:
    return Option(help=help, show_default=default, rich_help_panel="Training")


Name = Annotated[str, Option(help="The name under which the new model is served.")]
Promote = Annotated[bool, Option("--promote", help="Make it the default for its pair.")]
Overwrite = Annotated[
    bool, Option("--overwrite", help="Replace a model, or an unfinished run, of this name.")
]
Epochs = Annotated[float | None, setting("Passes over the corpus.", "2; 6 for a new language")]
Steps = Annotated[int | None, setting("Updates, in place of --epochs.")]
LearningRate = Annotated[float | None, setting("Relative to each matrix's scale.")]
Seed = Annotated[int | None, setting("Decides the dev split and the order of batches.", "0")]


def options_among(arguments: Mapping[str, object]) -> "TrainingOptions":
    from aligner.training.options import TrainingOptions
    from aligner.validation import validated

    given = {key: arguments[key] for key in TrainingOptions.model_fields if arguments.get(key) is not None}
    return validated(TrainingOptions, given)


def pairs_in(corpus: "CorpusInput", stack: ExitStack) -> "Iterator[Pair]":
    return (record.pair for record in stack.enter_context(corpus.open()))


def summarize(result: "FineTuned", remark: str | None) -> None:
    report, name = result.report, result.report.name
    before, after, pair = report.before, report.after, f"{report.source_lang} to {report.target_lang}"
    bleu, chrf = f"{before.bleu:.1f} -> {after.bleu:.1f}", f"{before.chrf:.1f} -> {after.chrf:.1f}"
    say(f"On the dev set: BLEU {bleu}, chrF {chrf}.")
    if remark:
        say(remark)
    if result.is_default:
        say(f"{name} is now the default for {pair}.")
    else:
        say(f"{name} is served by name. To make it the default for {pair}: aligner models promote {name}")
    say(f"Model card: {result.card}")
