from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import aligner
from aligner.cli.console import say, showing_progress
from aligner.cli.forecast import ALIGNING, ALIGNING_FOLDERS, MINING, forecast_for
from aligner.cli.options.common import Encoding, Lines, OutputFormat, SettingsFile, Subset
from aligner.cli.options.files import READ, WRITTEN

if TYPE_CHECKING:
    from aligner.alignment.files import Summary

_OUTPUT_HELP = "A file in the format of its extension, also .json or .links. Twice for a file a language."
_TARGET_HELP = "Its translation, or a folder of those. Leave it out if the first holds both languages."
Outputs = Annotated[
    list[str] | None, Option("--output", "-o", help=_OUTPUT_HELP, show_default="stdout"), WRITTEN
]
Translation = Annotated[Path | None, Option(help="With --lines: a translation of each line, for BLEU."), READ]


def align(
    source: Annotated[str, Argument(help="A document, or a folder of them."), READ],
    options: Annotated[aligner.AlignOptions, Subset(without=("mode",))],
    target: Annotated[str | None, Argument(help=_TARGET_HELP, show_default=False), READ] = None,
    output: Outputs = None,
    output_format: OutputFormat = None,
    lines: Lines = False,
    encoding: Encoding = None,
    fitted: Annotated[Path | None, Option(help="Weights from `aligner fit`."), READ] = None,
    anchors: Annotated[
        Path | None, Option(help="Links to keep as given, one a line: [0, 1]:[2]."), READ
    ] = None,
    source_translation: Translation = None,
    target_translation: Translation = None,
    by_content: Annotated[
        bool, Option("--by-content", help="Pair two folders' files by content, not by name.")
    ] = False,
    ray: Annotated[str | None, Option(metavar="ADDRESS", help="Align folders on this Ray cluster.")] = None,
    settings: SettingsFile = None,
) -> None:
    """Align a document with its translation, sentence by sentence; or two folders, file by file."""
    from aligner.alignment.files import FileOptions, align_files
    from aligner.alignment.folders.aligning import align_folders

    files = FileOptions(output or ["-"], output_format, lines, encoding)
    are_folders = Path(source).is_dir() and (target is None or Path(target).is_dir())
    if (anchors or source_translation or target_translation) if are_folders else (by_content or ray):
        raise aligner.InputError(
            "--anchors and translations go with two files, and --by-content and --ray with two folders"
        )
    if target is None and (by_content or source_translation or target_translation):
        raise aligner.InputError("--by-content and translations need a source and a target")
    with showing_progress(forecast_for(ALIGNING_FOLDERS if are_folders else ALIGNING, options)) as progress:
        if are_folders:
            summary = align_folders(
                Path(source),
                None if target is None else Path(target),
                files,
                options,
                fitted=fitted and fitted.absolute(),
                by_content=by_content,
                ray=ray,
                other_inputs=list(filter(None, (settings, fitted))),
                progress=progress,
            )
        else:
            summary = align_files(
                source,
                target,
                files,
                options,
                anchors=anchors,
                source_translation=source_translation,
                target_translation=target_translation,
                fitted=fitted,
                progress=progress,
            )
    _summarize(summary)


def mine(
    source: Annotated[str, Argument(help="A document in one language."), READ],
    target: Annotated[str, Argument(help="Comparable text in another, in any order."), READ],
    options: Annotated[aligner.AlignOptions, Subset(without=("mode", "method", "accepted_only"))],
    output: Outputs = None,
    output_format: OutputFormat = None,
    lines: Lines = False,
    encoding: Encoding = None,
) -> None:
    """Find the sentences that translate each other in two comparable texts."""
    from aligner.alignment.files import FileOptions, align_files

    files = FileOptions(output or ["-"], output_format, lines, encoding)
    mining = options.model_copy(update={"mode": "mine"})
    with showing_progress(forecast_for(MINING, options)) as progress:
        summary = align_files(source, target, files, mining, progress=progress)
    _summarize(summary)


def _summarize(summary: Summary) -> None:
    from aligner.alignment.folders.aligning import NO_DOCUMENT

    for name, stats in summary.documents.items():
        say(
            f"{name}: {stats.links:,} links, {stats.accepted:,} accepted; {stats.source_only:,} source and "
            f"{stats.target_only:,} target sentences have no counterpart"
            + (f"; {stats.left_out:,} links left out as asked" if stats.left_out else "")
        )
        for warning in stats.warnings:
            say(f"{name}: {warning}")
    if summary.not_carried:
        say(
            f"{summary.not_carried:,} one-sided or rejected links are left out: this format cannot mark them."
        )
    for path in summary.unpaired:
        say(f"{path} has no counterpart, and was not aligned.")
    for path in summary.not_documents:
        say(f"{path} is {NO_DOCUMENT}, and was left out.")
    say(summary.signature)
    for failure in summary.failures:
        say(f"aligner: {failure}")
    if summary.failures:
        raise Exit(1)
