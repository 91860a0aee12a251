from typing import Annotated

from typer import Option

from aligner.cli.console import say, say_caveats, showing_progress
from aligner.cli.options import common as options
from aligner.cli.options import corpus as corpus_options


def lexicon(
    inputs: corpus_options.Inputs = None,
    output: options.Output = "-",
    min_count: Annotated[int, Option(min=1, help="Leave out entries that were seen less often.")] = 1,
    single_characters: Annotated[
        bool, Option("--single-characters", help="Also list one-character Chinese words.")
    ] = False,
    include_rejected: corpus_options.IncludeRejected = False,
    source_lang: options.SourceLang = None,
    target_lang: options.TargetLang = None,
    columns: corpus_options.Columns = None,
    encoding: options.Encoding = None,
    input_format: corpus_options.InputFormat = None,
    output_format: options.OutputFormat = None,
) -> None:
    """List the words that translate each other in aligned pairs, with counts."""
    from aligner.alignment.lexicon import lexicon as build
    from aligner.formats import write_corpus
    from aligner.pair import Pair

    given = corpus_options.corpus_input(inputs, (source_lang, target_lang), encoding, input_format, columns)
    with (
        given.open() as corpus,
        write_corpus(output, fields=["count"], format=output_format) as writer,
        showing_progress() as progress,
    ):
        found = build(
            corpus.pairs(),
            source_lang=corpus.source_lang,
            target_lang=corpus.target_lang,
            min_count=min_count,
            single_characters=single_characters,
            include_rejected=include_rejected,
            progress=progress,
        )
        for entry in found.entries:
            writer.write(
                Pair(entry.source, entry.target),
                {"count": entry.occurrences},
                languages=(found.source_lang, found.target_lang),
            )
    say(f"{len(found.entries):,} entries")
    say_caveats(found.rejected, corpus.warnings)
