from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from aligner.cli.console import say, showing_progress
from aligner.cli.options import common as options
from aligner.cli.options.files import READ, WRITTEN
from aligner.errors import InputError

if TYPE_CHECKING:
    from aligner.alignment.files import Summary

Outputs = Annotated[
    list[str] | None,
    Option(
        "--output",
        "-o",
        help="A file in the format of its extension, also .json or .links. Twice for a file a language.",
        show_default="stdout",
    ),
    WRITTEN,
]
MinConfidence = Annotated[
    float, Option(min=0, max=1, help="Leave out links that are less likely to be right.")
]
Translation = Annotated[Path | None, Option(help="With --lines: a translation of each line, for BLEU."), READ]


def align(
    source: Annotated[str, Argument(help="A document, or a folder of them."), READ],
    target: Annotated[str, Argument(help="Its translation, or a folder of those."), READ],
    output: Outputs = None,
    output_format: options.OutputFormat = None,
    source_lang: options.SourceLang = None,
    target_lang: options.TargetLang = None,
    lines: options.Lines = False,
    encoding: options.Encoding = None,
    accepted_only: Annotated[
        bool, Option("--accepted-only", help="Leave out what the filter rejects.")
    ] = False,
    min_confidence: MinConfidence = 0.0,
    method: Annotated[str | None, Option(help="learned or fusion.", show_default="learned")] = None,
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
    settings: options.SettingsFile = None,
    threshold: options.Threshold = None,
    weights: options.WeightsText = None,
    rule: options.RuleChanges = None,
    bleu_model: options.BleuModel = None,
    fast: options.Fast = False,
) -> None:
    """Align a document with its translation, sentence by sentence; or two folders, file by file."""
    from aligner.alignment.files import FileOptions, align_files
    from aligner.alignment.folders.aligning import align_folders
    from aligner.alignment.options import AlignOptions
    from aligner.cli.options.criteria import criteria_from
    from aligner.validation import changed

    files = FileOptions(output or ["-"], output_format, lines, encoding)
    given = {
        "source_lang": source_lang,
        "target_lang": target_lang,
        "accepted_only": accepted_only,
        "min_confidence": min_confidence,
        "method": method,
    }
    chosen = changed(AlignOptions, criteria_from(settings, weights, threshold, rule, bleu_model, fast), given)
    are_folders = Path(source).is_dir() and Path(target).is_dir()
    if (anchors or source_translation or target_translation) if are_folders else (by_content or ray):
        raise InputError(
            "--anchors and translations go with two files, and --by-content and --ray with two folders"
        )
    with showing_progress() as progress:
        if are_folders:
            summary = align_folders(
                Path(source),
                Path(target),
                files,
                chosen,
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
                chosen,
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
    output: Outputs = None,
    output_format: options.OutputFormat = None,
    source_lang: options.SourceLang = None,
    target_lang: options.TargetLang = None,
    lines: options.Lines = False,
    encoding: options.Encoding = None,
    min_confidence: MinConfidence = 0.0,
    settings: options.SettingsFile = None,
    threshold: options.Threshold = None,
    weights: options.WeightsText = None,
    rule: options.RuleChanges = None,
    bleu_model: options.BleuModel = None,
) -> None:
    """Find the sentences that translate each other in two comparable texts."""
    from aligner.alignment.files import FileOptions, align_files
    from aligner.alignment.options import AlignOptions
    from aligner.cli.options.criteria import criteria_from
    from aligner.validation import changed

    files = FileOptions(output or ["-"], output_format, lines, encoding)
    given = {
        "mode": "mine",
        "source_lang": source_lang,
        "target_lang": target_lang,
        "min_confidence": min_confidence,
    }
    chosen = changed(AlignOptions, criteria_from(settings, weights, threshold, rule, bleu_model), given)
    with showing_progress() as progress:
        summary = align_files(source, target, files, chosen, progress=progress)
    _summarize(summary)


def _summarize(summary: "Summary") -> None:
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
        say(f"{summary.not_carried:,} one-sided links are left out: the output's format cannot carry them.")
    for path in summary.unpaired:
        say(f"{path} has no counterpart, and was not aligned.")
    for path in summary.not_documents:
        say(f"{path} is {NO_DOCUMENT}, and was left out.")
    say(summary.signature)
    for failure in summary.failures:
        say(f"aligner: {failure}")
    if summary.failures:
        raise Exit(1)
