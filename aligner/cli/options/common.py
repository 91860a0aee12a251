"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

from aligner.cli.options.files import READ, WRITTEN

Output = Annotated[
    str, Option("--output", "-o", help="The file to write, in the format of its extension."), WRITTEN
]
SourceLang = Annotated[str | None, Option(help="A BCP 47 code; detected when left out.")]
TargetLang = SourceLang
Encoding = Annotated[str | None, Option(help="The input's encoding, where the detected one is wrong.")]
Lines = Annotated[bool, Option("--lines", help="The input has one sentence a line already.")]
OutputFormat = Annotated[
    str | None, Option(help="tsv, csv, jsonl, xlsx, tmx, xliff or xliff2, where the name does not say.")
]

_CRITERIA = "Criteria"
SettingsFile = Annotated[
    Path | None,
    Option("--settings", help="A file from `aligner calibrate`.", rich_help_panel=_CRITERIA),
    READ,
]
Threshold = Annotated[
    float | None,
    Option(
        help="The lowest score accepted.",
        show_default="0.9; 0.66 with real translations",
        rich_help_panel=_CRITERIA,
    ),
]
WeightsText = Annotated[
    str | None,
    Option("--weights", show_default="bleu=0.7,cosine=0.9,manhattan=0.1", rich_help_panel=_CRITERIA),
]
RuleChanges = Annotated[
    list[str] | None,
    Option(
        "--rule",
        help="Change a rule: numbers=off, too_long.max_characters=500, all=off. Repeatable.",
        rich_help_panel=_CRITERIA,
    ),
]
BleuModel = Annotated[
    str | None,
    Option(
        help="A translation model for BLEU, in place of the gloss.",
        rich_help_panel=_CRITERIA,
    ),
]
Fast = Annotated[
    bool,
    Option(
        "--fast",
        help="Estimate the scores of pairs whose verdict is clear early. Changes a few verdicts.",
        rich_help_panel=_CRITERIA,
    ),
]
