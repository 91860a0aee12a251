from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import aligner
from aligner.cli.console import say, say_warnings, showing_progress
from aligner.cli.options.common import Output, OutputFormat
from aligner.cli.options.corpus import IncludeRejected
from aligner.cli.registering import register
from aligner.errors import InputError

app = Typer(no_args_is_help=True, help="Import, list, search, export and delete translation memories.")

Name = Annotated[str, Argument(help="The memory's name.")]
Names = Annotated[
    list[str] | None, Option("--memory", help="Only this memory. Repeatable.", show_default="all")
]
Language = Annotated[str | None, Option(help="A BCP 47 code.")]


def import_(
    name: Name,
    corpus: aligner.CorpusInput,
    job: Annotated[str | None, Option(help="A finished job's id, in place of files.")] = None,
    include_rejected: IncludeRejected = False,
) -> None:
    """Add a TMX, another corpus or a job's pairs to a memory, which is created if need be."""
    has_inputs = corpus.paths != "-"
    if job and (has_inputs or corpus.source_lang or corpus.target_lang):
        raise InputError("a job brings its own pairs and languages: give --job alone")
    if not job and not has_inputs and ("." in name and Path(name).is_file()):
        raise InputError(f"give the memory's name first: aligner memory import NAME {name}")
    with showing_progress() as progress:
        if job:
            from aligner.jobs.results import job_pairs

            with job_pairs(job) as (source, target, pairs):
                done = aligner.memory.import_pairs(
                    name,
                    pairs,
                    source_lang=source,
                    target_lang=target,
                    include_rejected=include_rejected,
                    progress=progress,
                )
        else:
            done = aligner.memory.import_corpus(name, corpus, progress, include_rejected=include_rejected)
    say(
        f"{name}, {done.source_lang} and {done.target_lang}: {done.added:,} added, "
        f"{done.known:,} there already, {done.skipped:,} skipped as empty or malformed."
    )
    say_warnings(done.warnings, done.rejected)


def list_() -> None:
    """List each memory's languages and number of segments."""
    for each in aligner.memory.list_memories():
        print(each.name, each.source_lang, each.target_lang, each.segments, sep="\t")


def search(
    text: str,
    source_lang: Language = None,
    target_lang: Language = None,
    memory: Names = None,
    limit: Annotated[int | None, Option(show_default="5, or 20 in a concordance")] = None,
    min_score: Annotated[float, Option(help="From 0 to 1, which is an exact match.")] = 0.7,
    concordance: Annotated[
        bool, Option("--concordance", help="List the segments that hold the text, on either side.")
    ] = False,
    output: Output = "-",
) -> None:
    """List the stored segments most like a text, with their scores and ids."""
    from aligner.formats import write_corpus

    matches = aligner.memory.search(
        text,
        source_lang=source_lang,
        target_lang=target_lang,
        memory=memory or True,
        limit=5 if limit is None and not concordance else limit,
        min_score=min_score,
        concordance=concordance,
    )
    fields = ["score", "memory", "id"]
    with write_corpus(output, source_lang=source_lang, target_lang=target_lang, fields=fields) as writer:
        for match in matches:
            pair = aligner.Pair(match.source, match.target, match.id)
            writer.write(pair, {"score": match.score, "memory": match.memory})


def export(
    name: Name,
    output: Output = "-",
    source_lang: Language = None,
    target_lang: Language = None,
    output_format: OutputFormat = None,
) -> None:
    """Write a memory as a TMX or another corpus. The languages choose its pair and the direction."""
    count = aligner.memory.export_memory(
        name, output, source_lang=source_lang, target_lang=target_lang, format=output_format
    )
    say(f"{count:,} segments")


def delete(
    name: Name,
    entry: Annotated[str | None, Option(metavar="ID", help="Only this entry; `search` gives its id.")] = None,
) -> None:
    """Delete a memory in all its languages, or one of its entries."""
    if entry is None:
        aligner.memory.delete_memory(name)
    else:
        aligner.memory.delete_entry(name, entry)
    say(f"Deleted {name}." if entry is None else f"Deleted one entry of {name}.")


register(app, import_, list_, search, export, delete)
