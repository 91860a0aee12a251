"""Commands that make use of text in one language."""

from __future__ import annotations

from typing import Annotated

from typer import Argument, Option

import aligner
from aligner.cli.console import say, say_reasons, say_warnings, showing_progress
from aligner.cli.options.common import Encoding, Lines, OutputFormat
from aligner.cli.options.corpus import IncludeRejected, Outputs
from aligner.cli.options.files import READ


def backtranslate(
    text: Annotated[list[str], Argument(help="Documents in the target language; - is standard input."), READ],
    source_lang: Annotated[str, Option(help="The language to make: the source of the pairs.")],
    criteria: aligner.Criteria,
    target_lang: Annotated[str | None, Option(help="The text's language; detected when left out.")] = None,
    model: Annotated[
        str | None, Option(help="A model from the target language to the source.", show_default="the default")
    ] = None,
    output: Outputs = None,
    output_format: OutputFormat = None,
    lines: Lines = False,
    encoding: Encoding = None,
) -> None:
    """Make filtered pairs from target-language text, for `aligner finetune --synthetic`."""
    with showing_progress() as progress:
        result = aligner.backtranslate(
            read_text(text, lines, encoding),
            output or "-",
            source_lang=source_lang,
            target_lang=target_lang,
            model=model,
            criteria=criteria,
            format=output_format,
            progress=progress,
        )
    stats = result.filtered.stats
    say(f"Kept {stats.accepted:,} of {stats.total:,} pairs made with {result.model}.")
    say_reasons(stats.reasons)
    if result.untranslated:
        say(f"Sentences that the model failed on, left out: {result.untranslated:,}.")
    say(f"Signature: {result.filtered.signature}")
    say_warnings(result.warnings)


def select(
    sample: Annotated[
        list[str], Option(help="A document of your domain, in either language. Repeatable."), READ
    ],
    best: Annotated[int, Option(metavar="N", help="Keep the N nearest pairs, in their order.")],
    corpus: aligner.CorpusInput,
    output: Outputs = None,
    lines: Annotated[bool, Option("--lines", help="The sample has one sentence a line already.")] = False,
    include_rejected: IncludeRejected = False,
    output_format: OutputFormat = None,
) -> None:
    """Keep the pairs of a corpus that are nearest to a sample of your domain."""
    text = read_text(sample, lines, None)
    with showing_progress() as progress:
        result = aligner.select(
            corpus,
            output or "-",
            sample=text,
            best=best,
            include_rejected=include_rejected,
            format=output_format,
            progress=progress,
        )
    say(f"Kept {result.kept:,} of {result.total:,} pairs, by their {result.side} side.")
    say_warnings(result.warnings, result.rejected)


def read_text(paths: list[str], lines: bool, encoding: str | None) -> str | list[str]:
    from aligner.formats import read_document, read_lines
    from aligner.formats.corpus import names_corpus

    if corpora := list(filter(names_corpus, paths)):
        raise aligner.InputError(f"{corpora[0]} is a corpus of pairs; give text in one language")
    if lines:
        return [line for path in paths for line in read_lines(path, encoding)]
    return "\n\n".join(read_document(path, encoding) for path in paths)
