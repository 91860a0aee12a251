from __future__ import annotations

from typing import Annotated

from typer import Option

import aligner
from aligner.cli.console import say, say_warnings, showing_progress
from aligner.cli.options.common import Output, OutputFormat
from aligner.cli.options.corpus import IncludeRejected


def lexicon(
    given: aligner.CorpusInput,
    output: Output = "-",
    min_count: Annotated[int, Option(min=1, help="Leave out entries that were seen less often.")] = 1,
    single_characters: Annotated[
        bool, Option("--single-characters", help="Also list one-character Chinese words.")
    ] = False,
    include_rejected: IncludeRejected = False,
    output_format: OutputFormat = None,
) -> None:
    """List the terms that translate each other in aligned pairs, the likeliest first."""
    from aligner.formats import write_corpus

    with (
        given.open() as corpus,
        write_corpus(output, fields=["count"], format=output_format) as writer,
        showing_progress() as progress,
    ):
        found = aligner.lexicon(
            corpus.pairs(),
            source_lang=corpus.source_lang,
            target_lang=corpus.target_lang,
            min_count=min_count,
            single_characters=single_characters,
            include_rejected=include_rejected,
            progress=progress,
        )
        languages = found.source_lang, found.target_lang
        for entry in found.entries:
            pair = aligner.Pair(entry.source, entry.target)
            writer.write(pair, {"count": entry.occurrences}, languages=languages)
    say(f"{len(found.entries):,} entries")
    say_warnings(corpus.warnings + found.warnings, found.rejected)
