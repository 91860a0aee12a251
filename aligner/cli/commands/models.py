from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, Typer

import aligner
from aligner.cli.console import say, showing_progress
from aligner.cli.options.files import WRITTEN
from aligner.cli.registering import register
from aligner.errors import ModelUnavailableError

app = Typer(help="List, promote, export, import, add, remove and pull models.")

Name = Annotated[str, Argument(help="A name from `aligner models list`.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a model of that name.")]


@app.callback(invoke_without_command=True)
def _list_by_default(context: Context) -> None:
    if context.invoked_subcommand is None:
        list_()


def list_() -> None:
    """List the translation models. A star marks the pairs that a model is the default for."""
    rows = [("NAME", "PAIRS", "STATE")]
    for model in aligner.list_models():
        pairs = " ".join(">".join(pair) + "*" * (pair in model.default_for) for pair in model.pairs)
        state = "ready" if model.converted else "not pulled"
        rows.append((model.name, pairs, f"fine-tuned from {model.base}" if model.base else state))
    names, widest = (max(len(row[column]) for row in rows) for column in (0, 1))
    for name, pairs, state in rows:
        print(f"{name:{names}}  {pairs:{widest}}  {state}")


def promote(name: Name) -> None:
    """Make a model, fine-tuned or pretrained, the default for its pairs."""
    from aligner.translation.models import registry

    pairs = ", ".join(" to ".join(pair) for pair in registry.promote(name).pairs)
    say(f"{name} is now the default for {pairs}.")


def remove(name: Name) -> None:
    """Delete a model that was fine-tuned or added."""
    from aligner.translation.models import registry

    registry.remove(name)
    say(f"Removed {name}.")


def export(name: Name, file: Annotated[str, Argument(help="The zip file to write."), WRITTEN]) -> None:
    """Write a fine-tuned model to one file, to keep it or to move it to another machine."""
    from aligner.training.archive import export_model

    export_model(name, file)
    say(f"Exported {name} to {file}.")


def import_(
    file: Annotated[Path, Argument(help="A file from `aligner models export`.", exists=True, dir_okay=False)],
    name: Annotated[str | None, Option(help="By default, the name that it was exported with.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Install an exported model."""
    from aligner.training.archive import import_model

    model = import_model(file, name=name, overwrite=overwrite)
    say(f"Imported {model.name}, for {model.source_lang} to {model.target_lang}.")


def add(
    folder: Annotated[
        Path,
        Argument(help="A CTranslate2 model, with its SentencePiece files.", exists=True, file_okay=False),
    ],
    name: Annotated[str, Option(help="The name under which it is served.")],
    source_lang: Annotated[str, Option(help="A BCP 47 code.")],
    target_lang: Annotated[str, Option(help="A BCP 47 code.")],
    prompt: Annotated[str, Option(help="What precedes each sentence, such as >>fra<<.")] = "",
    overwrite: Overwrite = False,
) -> None:
    """Copy in a model that comes as a CTranslate2 folder, and serve it by name."""
    languages = {"source_lang": source_lang, "target_lang": target_lang}
    aligner.add_model(folder, name=name, prompt=prompt, overwrite=overwrite, **languages)
    say(f"Added {name}.")


def pull(
    names: Annotated[list[str] | None, Argument(help="Translation models.", show_default=False)] = None,
    everything: Annotated[bool, Option("--all", help="Every model in the catalog.")] = False,
    encoder: Annotated[bool, Option(help="The sentence encoder too.")] = True,
) -> None:
    """Download and convert the encoder and the named models, so that they work offline."""
    from aligner.runtime.settings import current_settings
    from aligner.text.languages import identifier
    from aligner.translation.models.catalog import catalog
    from aligner.translation.models.loading import load
    from aligner.translation.models.registry import find

    models = [find(name) for name in (catalog() if everything else names or ())]
    if encoder:
        _prepare_encoder()
        say(f"{current_settings().encoder} is ready.")
    identifier.prepare()
    failed = []
    for model in models:
        try:
            with showing_progress() as progress:
                load(model, progress, [])
            say(f"{model.name} is ready.")
        except ModelUnavailableError as error:
            say(str(error))
            failed.append(model.name)
    if failed:
        raise ModelUnavailableError(f"could not pull {', '.join(failed)}")
    say(f"For an offline machine, copy {current_settings().cache} to its ALIGNER_CACHE.")


def _prepare_encoder() -> None:
    """The encoder, its truncated copy for aligning and for --fast, and the compiled kernels."""
    from aligner.embedding.loading import first_layers, load_encoder
    from aligner.embedding.word_table import DEPTH
    from aligner.filtering.fast.estimates import fast_weights

    texts = "It is raining. We will stay at home.", "下雨了。我们会待在家里。"
    aligner.align(*texts)
    if fast_weights().suits(encoder := load_encoder()):
        first_layers(encoder, DEPTH)
        aligner.align(*texts, fast=True)
        aligner.filter_pairs([texts], fast=True)


register(app, list_, promote, export, import_, add, remove, pull)
