"""The commands that take gold links."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import aligner
from aligner.cli.console import say, showing_progress
from aligner.cli.options.files import READ, WRITTEN


def evaluate(
    alignment: Annotated[Path, Argument(help="What `aligner align` wrote, or a file of links."), READ],
    gold: Annotated[Path, Argument(help="The right links, one a line: [0, 1]:[2]."), READ],
) -> None:
    """Score an alignment against gold links: strict precision, recall and F1."""
    from aligner.formats.gold import read_links

    result = aligner.evaluate(read_links(alignment), read_links(gold))
    print(f"precision\t{result.precision:.4f}\nrecall\t{result.recall:.4f}\nf1\t{result.f1:.4f}")


def fit(
    folders: Annotated[list[Path], Argument(help="Each holds NAME.gold, NAME.SOURCE and NAME.TARGET files.")],
    output: Annotated[Path, Option("--output", "-o", help="The weights file to write."), WRITTEN],
    source_lang: Annotated[
        str | None, Option(help="The source files' extension.", show_default="from a folder named SET.en-zh")
    ] = None,
    target_lang: Annotated[str | None, Option(help="The target files' extension.")] = None,
    from_scratch: Annotated[
        bool, Option("--from-scratch", help="Do not start from the present weights.")
    ] = False,
    layer: Annotated[
        int | None, Option(min=1, help="From scratch: the encoder layer to read.", show_default="the last")
    ] = None,
) -> None:
    """Fit the learned method's weights to your own gold links."""
    from aligner.alignment.learned.fitting import fit_weights
    from aligner.formats import open_output
    from aligner.formats.gold import read_gold_folder
    from aligner.formats.streams.writing import check_named_format, refuse_overwriting

    check_named_format(output, ".npz")
    refuse_overwriting(
        (path for each in folders for path in each.glob("*") if path.suffix != ".npz"), [output]
    )
    sets = [read_gold_folder(folder, source_lang, target_lang) for folder in folders]
    with open_output(output) as file, showing_progress() as progress:
        file.write(fit_weights(sets, from_scratch=from_scratch, depth=layer, progress=progress).to_bytes())
    say(f"Use these weights with --fitted {output}, or set ALIGNER_FITTED.")
