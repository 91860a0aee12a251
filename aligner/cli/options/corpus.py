"""Options of the commands that read a corpus."""

from __future__ import annotations

from typing import Annotated

from typer import Argument, Option

import aligner
from aligner.cli.options.common import Encoding, OutputFormat, SourceLang, TargetLang
from aligner.cli.options.files import READ, WRITTEN

CORPUS_HELP = "A corpus, two line-aligned files, or several corpora of one shape."
Inputs = Annotated[list[str] | None, Argument(help=CORPUS_HELP, show_default="stdin"), READ]
InputFormat = Annotated[
    str | None, Option(help="tsv, csv, jsonl, xlsx, tmx, xliff, po or tbx, where the name does not say.")
]
Columns = Annotated[
    str | None, Option(help="The source's and the target's, by name or number: en,zh or 2,3.")
]
_OUTPUT_HELP = "The file for the kept pairs, in the format of its extension. Twice for a file a language."
Outputs = Annotated[
    list[str] | None, Option("--output", "-o", help=_OUTPUT_HELP, show_default="stdout"), WRITTEN
]
AllPairs = Annotated[
    bool,
    Option("--all", help="Write every pair to the output, with its scores and verdict, for `aligner cut`."),
]
Repair = Annotated[
    bool, Option("--repair", help="Mend stray spaces, bullets, look-alike characters and mojibake first.")
]
IncludeRejected = Annotated[
    bool, Option("--include-rejected", help="Also take the pairs that are marked as rejected.")
]


def corpus_input(
    inputs: Inputs = None,
    source_lang: SourceLang = None,
    target_lang: TargetLang = None,
    columns: Columns = None,
    encoding: Encoding = None,
    input_format: InputFormat = None,
    repair: Repair = False,
) -> aligner.CorpusInput:
    names = [name.strip() for name in columns.split(",")] if columns else None
    return aligner.CorpusInput(
        inputs or "-", source_lang, target_lang, encoding, input_format, names, repair=repair
    )


def corpus_output(
    output: Outputs = None,
    rejected: Annotated[
        str | None, Option(help="The file for the rejected pairs, with their reasons."), WRITTEN
    ] = None,
    report: Annotated[
        str | None, Option(help="An HTML page of scores, reasons and samples."), WRITTEN
    ] = None,
    scores: Annotated[bool, Option("--scores", help="Add the scores to the kept pairs.")] = False,
    all_pairs: AllPairs = False,
    output_format: OutputFormat = None,
) -> aligner.CorpusOutput:
    return aligner.CorpusOutput(output or "-", rejected, report, output_format, scores, all_pairs)
