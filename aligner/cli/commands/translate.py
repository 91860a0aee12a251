from __future__ import annotations

from collections import Counter
from typing import Annotated

from typer import Argument, Option

import aligner
from aligner.cli.commands.memory import Names
from aligner.cli.console import say, showing_progress
from aligner.cli.options.common import Encoding, Lines, Output, SourceLang
from aligner.cli.options.files import READ, WRITTEN


def translate(
    target_lang: Annotated[str, Option(help="A BCP 47 code.")],
    file: Annotated[str, Argument(help="A document; - is standard input."), READ] = "-",
    source_lang: SourceLang = None,
    model: Annotated[str | None, Option(help="A model's name; the pair's default when left out.")] = None,
    memory: Names = None,
    no_memory: Annotated[bool, Option("--no-memory", help="Use no translation memory.")] = False,
    glossary: Annotated[
        str | None,
        Option(help="Terms and their translations, as TSV, CSV, XLSX, TMX or any other corpus."),
        READ,
    ] = None,
    output: Output = "-",
    segments: Annotated[
        str | None,
        Option(help="A corpus file for the segments, with their origins and best matches."),
        WRITTEN,
    ] = None,
    lines: Lines = False,
    encoding: Encoding = None,
) -> None:
    """Translate a document: exact matches from the memory, and the rest sentence by sentence."""
    from aligner.formats import open_output, read_document, read_lines
    from aligner.formats.streams.writing import check_named_format
    from aligner.translation.glossary import read_glossary

    check_named_format(output)
    terms = read_glossary(glossary, source_lang, target_lang) if glossary else []
    with open_output(output) as stream, showing_progress() as progress:
        texts = read_lines(file, encoding) if lines else [read_document(file, encoding).removesuffix("\n")]
        result = aligner.translate(
            texts,
            source_lang=source_lang,
            target_lang=target_lang,
            model=model,
            memory=not no_memory and (memory or True),
            max_matches=1 if segments else 0,
            glossary=terms,
            progress=progress,
        )
        stream.write("".join(f"{text}\n" for text in result.translation).encode())
    if segments:
        _write_segments(segments, result)
    _report(result)


def _write_segments(path: str, result: aligner.Translation) -> None:
    from aligner.formats import write_corpus

    fields = ["origin", "missing_terms", "match_score", "match_source", "match_target"]
    with write_corpus(
        path, source_lang=result.source_lang, target_lang=result.target_lang, fields=fields
    ) as writer:
        for each in result.segments:
            best = [value for match in each.matches for value in (match.score, match.source, match.target)]
            values = [each.origin, [term.target for term in each.missing_terms], *best]
            pair = aligner.Pair(each.source, each.translation)
            writer.write(pair, dict(zip(fields, values, strict=False)))


def _report(result: aligner.Translation) -> None:
    for sentence in result.untranslated:
        say(f"Left wholly or partly untranslated: {sentence}")
    for segment in result.segments:
        for term in segment.missing_terms:
            say(f"The term {term.target} is missing from: {segment.translation}")
    if result.warning:
        raise aligner.AlignerError(f"only the memory's exact matches are translated. {result.warning}")
    origins = Counter(segment.origin for segment in result.segments)
    if origins["memory"]:
        say(f"{origins['memory']:,} of {origins.total():,} segments are from the memory.")
    if origins["model"]:
        say(f"Translated with {result.model}.")
