"""The `aligner` command. Each subcommand imports the library when it runs, so that --help is instant."""

import logging
import os
import sys
from typing import Annotated

import typer

from aligner.cli import align, calibrate, filter, finetune, gold, lexicon, models, serve, translate
from aligner.errors import AlignerError
from aligner.version import VERSION

# A traceback's local variables would show users' text.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

for command in (
    align.align,
    align.mine,
    filter.filter,
    filter.cut,
    calibrate.calibrate,
    lexicon.lexicon,
    gold.evaluate,
    gold.fit,
    translate.translate,
    finetune.finetune,
    serve.serve,
):
    app.command()(command)
app.add_typer(models.app, name="models")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(VERSION)
        raise typer.Exit


@app.callback()
def _options(version: Annotated[bool, typer.Option("--version", callback=_show_version)] = False) -> None:
    """Turn bilingual text into clean sentence pairs, and those into a translation model."""


def main() -> None:
    # Models keep every core busy themselves; idle BLAS threads would spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aligner").setLevel(logging.INFO)
    try:
        app()
    except (AlignerError, OSError) as error:
        sys.exit(f"aligner: {error}")
