"""The `aligner` command. Only a subcommand that is called imports the library, so --help is instant."""

import atexit
import gc
import logging
import os
import sys
from threading import Event
from typing import Annotated

import typer

from aligner.cli.commands import (
    adapt,
    align,
    calibrate,
    filter,
    finetune,
    gold,
    lexicon,
    memory,
    models,
    serve,
    translate,
    worker,
)
from aligner.cli.registering import register
from aligner.errors import AlignerError
from aligner.version import VERSION

# A traceback's local variables would show users' text.
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

register(app, align.align, align.mine, filter.filter, filter.cut, calibrate.calibrate)
register(app, lexicon.lexicon, gold.evaluate, gold.fit, translate.translate)
register(app, finetune.finetune, adapt.backtranslate, adapt.select, finetune.distill)
register(app, serve.serve, worker.worker)
app.add_typer(models.app, name="models")
app.add_typer(memory.app, name="memory")


def _show_version(wanted: bool) -> None:
    if wanted:
        print(VERSION)
        raise typer.Exit


@app.callback()
def _options(version: Annotated[bool, typer.Option("--version", callback=_show_version)] = False) -> None:
    """Turn bilingual text into clean sentence pairs, and those into a translation model."""


def _skip_teardown(succeeded: Event) -> None:
    """Freeing the models piece by piece takes half a second."""
    if succeeded.is_set():
        sys.stdout.flush()
        os._exit(0)


def main() -> None:
    # Models keep every core busy themselves; idle BLAS threads would spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("aligner").setLevel(logging.INFO)
    gc.set_threshold(50_000)  # the default scans every imported module again and again
    succeeded = Event()
    atexit.register(_skip_teardown, succeeded)  # first, so that it runs last
    try:
        app()
    except SystemExit as ended:
        if not ended.code:
            succeeded.set()
        raise
    except (AlignerError, OSError) as error:
        sys.exit(f"aligner: {error}")
