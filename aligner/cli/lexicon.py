from typing import Annotated

from typer import Option

from aligner.cli import corpus_options, options
from aligner.cli.console import say, say_caveats, showing_progress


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
    from aligner.formats.record import peek
    from aligner.formats.usable import UsableRecords
    from aligner.pair import Pair
    from aligner.text.detection import detect

    given = corpus_options.corpus_input(inputs, (source_lang, target_lang), encoding, input_format, columns)
    with given.open() as corpus, showing_progress() as progress:
        usable = UsableRecords(corpus, include_rejected)
        sample, pairs = peek(((record.pair.source, record.pair.target) for record in usable), 200)
        source_lang = source_lang or corpus.source_lang or detect([source for source, _ in sample])
        target_lang = target_lang or corpus.target_lang or detect([target for _, target in sample])
        with write_corpus(
            output, source_lang=source_lang, target_lang=target_lang, fields=["count"], format=output_format
        ) as writer:
            entries = build(
                pairs,
                source_lang,
                target_lang,
                min_count=min_count,
                single_characters=single_characters,
                progress=progress,
            )
            for entry in entries:
                writer.write(Pair(entry.source, entry.target), {"count": entry.occurrences})
    say(f"{len(entries):,} entries")
    say_caveats(usable.rejected, corpus.warnings)
