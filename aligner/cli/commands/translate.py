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
    file: Annotated[
        str, Argument(help="A document, or an XLIFF or PO file; - is standard input."), READ
    ] = "-",
    target_lang: Annotated[
        str | None, Option(help="A BCP 47 code. XLIFF and PO files may name their own.")
    ] = None,
    source_lang: SourceLang = None,
    model: Annotated[
        str | None,
        Option(
            help="A model's name, or auto for the fine-tuned one nearest to the text's domain.",
            show_default="the pair's default",
        ),
    ] = None,
    min_confidence: Annotated[
        float | None,
        Option(help="A parallel student leaves less sure sentences to its teacher; 0 leaves it none."),
    ] = None,
    memory: Names = None,
    no_memory: Annotated[bool, Option("--no-memory", help="Use no translation memory.")] = False,
    glossary: Annotated[
        str | None,
        Option(help="Terms and their translations, as TSV, CSV, XLSX, TBX or any other corpus."),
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
    """Translate a file into one of the same format, or with -o NAME.txt into plain text."""
    from aligner.translation.documents.files import known_languages, translate_file
    from aligner.translation.glossary import read_glossary
    from aligner.translation.models.engine import DEFAULT_MIN_CONFIDENCE

    terms = (
        read_glossary(glossary, *known_languages(file, source_lang, target_lang, encoding))
        if glossary
        else []
    )
    with showing_progress() as progress:
        result = translate_file(
            file,
            output,
            source_lang=source_lang,
            target_lang=target_lang,
            encoding=encoding,
            lines=lines,
            model=model,
            min_confidence=DEFAULT_MIN_CONFIDENCE if min_confidence is None else min_confidence,
            memory=not no_memory and (memory or True),
            max_matches=1 if segments else 0,
            glossary=terms,
            progress=progress,
        )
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
        raise aligner.AlignerError(f"only the memory's matches are translated. {result.warning}")
    for warning in result.warnings:
        say(f"Note: {warning}.")
    origins = Counter(segment.origin for segment in result.segments)
    if origins["memory"]:
        say(f"{origins['memory']:,} of {origins.total():,} segments are from the memory.")
    if origins["near_match"]:
        say(f"{origins['near_match']:,} are near matches, with figures or the like put right; review them.")
    if origins["model"]:
        say(f"Translated with {result.model}{', through English' if result.via else ''}.")
