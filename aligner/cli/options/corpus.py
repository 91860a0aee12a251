"""Options of the commands that read a corpus."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from aligner.cli.options.files import READ, WRITTEN

if TYPE_CHECKING:
    from aligner.formats.corpus_input import CorpusInput

Inputs = Annotated[
    list[str] | None,
    Argument(help="A corpus, two line-aligned files, or several corpora of one shape.", show_default="stdin"),
    READ,
]
InputFormat = Annotated[
    str | None, Option(help="tsv, csv, jsonl, xlsx, tmx or xliff, where the name does not say.")
]
Columns = Annotated[
    str | None, Option(help="The source's and the target's, by name or number: en,zh or 2,3.")
]
Outputs = Annotated[
    list[str] | None,
    Option(
        "--output",
        "-o",
        help="The file for the kept pairs, in the format of its extension. Twice for a file a language.",
        show_default="stdout",
    ),
    WRITTEN,
]
Rejected = Annotated[str | None, Option(help="The file for the rejected pairs, with their reasons."), WRITTEN]
Report = Annotated[str | None, Option(help="An HTML page of scores, reasons and samples."), WRITTEN]
AllPairs = Annotated[
    bool,
    Option("--all", help="Write every pair to the output, with its scores and verdict, for `aligner cut`."),
]
IncludeRejected = Annotated[
    bool, Option("--include-rejected", help="Also take the pairs that are marked as rejected.")
]


def corpus_input(
    inputs: list[str] | None,
    languages: tuple[str | None, str | None],
    encoding: str | None,
    format: str | None,
    columns: str | None,
) -> "CorpusInput":
    from aligner.formats.corpus_input import CorpusInput

    names = [name.strip() for name in columns.split(",")] if columns else None
    return CorpusInput(inputs or "-", *languages, encoding, format, names)
