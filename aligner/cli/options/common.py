"""Options that several commands share."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from typer import Option

from aligner.cli.options.files import READ, WRITTEN


@dataclass(frozen=True)
class Subset:
    """Which of a type's flags a command takes: `Annotated[aligner.Criteria, Subset(without=("fast",))]`."""

    only: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    defaults: Mapping[str, str] = field(default_factory=dict)  # for the help, where the command has its own

    def __contains__(self, flag: str) -> bool:
        return flag in self.only if self.only else flag not in self.without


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
SettingsFile = Annotated[
    Path | None, Option(help="A file from `aligner calibrate`.", rich_help_panel="Criteria"), READ
]
