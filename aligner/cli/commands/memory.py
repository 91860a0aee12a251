from importlib import import_module
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from aligner.cli.console import say, say_caveats, showing_progress
from aligner.cli.options import common as options
from aligner.cli.options import corpus as corpus_options
from aligner.cli.options.files import guarded
from aligner.errors import InputError

app = Typer(no_args_is_help=True, help="Import, list, search, export and delete translation memories.")

Name = Annotated[str, Argument(help="The memory's name.")]
Names = Annotated[
    list[str] | None, Option("--memory", help="Only this memory. Repeatable.", show_default="all")
]
Language = Annotated[str | None, Option(help="A BCP 47 code.")]


@app.command("import")
@guarded
def import_(
    name: Name,
    inputs: corpus_options.Inputs = None,
    job: Annotated[str | None, Option(help="A finished job's id, in place of files.")] = None,
    include_rejected: corpus_options.IncludeRejected = False,
    source_lang: options.SourceLang = None,
    target_lang: options.TargetLang = None,
    columns: corpus_options.Columns = None,
    encoding: options.Encoding = None,
    input_format: corpus_options.InputFormat = None,
) -> None:
    """Add a TMX, another corpus or a job's pairs to a memory, which is created if need be."""
    from aligner.memory import import_corpus, import_pairs

    if job and (inputs or source_lang or target_lang):
        raise InputError("a job brings its own pairs and languages: give --job alone")
    if not job and not inputs and ("." in name and Path(name).is_file()):
        raise InputError(f"give the memory's name first: aligner memory import NAME {name}")
    with showing_progress() as progress:
        if job:
            job_pairs = import_module("aligner.jobs.results").job_pairs
            with job_pairs(job) as (source, target, pairs):
                done = import_pairs(
                    name,
                    pairs,
                    source_lang=source,
                    target_lang=target,
                    include_rejected=include_rejected,
                    progress=progress,
                )
        else:
            given = corpus_options.corpus_input(
                inputs, (source_lang, target_lang), encoding, input_format, columns
            )
            done = import_corpus(name, given, progress, include_rejected=include_rejected)
    say(
        f"{name}, {done.source_lang} and {done.target_lang}: {done.added:,} added, "
        f"{done.known:,} there already, {done.skipped:,} skipped as empty or malformed."
    )
    say_caveats(done.rejected, done.warnings)


@app.command("list")
def list_() -> None:
    """List each memory's languages and number of segments."""
    from aligner.memory import list_memories

    for each in list_memories():
        print(each.name, each.source_lang, each.target_lang, each.segments, sep="\t")


@app.command()
@guarded
def search(
    text: str,
    source_lang: Language = None,
    target_lang: Language = None,
    memory: Names = None,
    limit: int = 5,
    min_score: Annotated[float, Option(help="From 0 to 1, which is an exact match.")] = 0.7,
    output: options.Output = "-",
) -> None:
    """List the stored segments most like a text, with their scores."""
    from aligner.formats import write_corpus
    from aligner.memory import search as find
    from aligner.pair import Pair

    languages = {"source_lang": source_lang, "target_lang": target_lang}
    matches = find(text, memory=memory or True, limit=limit, min_score=min_score, **languages)
    with write_corpus(
        output, source_lang=source_lang, target_lang=target_lang, fields=["score", "memory"]
    ) as writer:
        for match in matches:
            writer.write(Pair(match.source, match.target), {"score": match.score, "memory": match.memory})


@app.command()
@guarded
def export(
    name: Name,
    output: options.Output = "-",
    source_lang: Language = None,
    target_lang: Language = None,
    output_format: options.OutputFormat = None,
) -> None:
    """Write a memory as a TMX or another corpus. The languages choose its pair and the direction."""
    from aligner.memory import export_memory

    count = export_memory(
        name, output, source_lang=source_lang, target_lang=target_lang, format=output_format
    )
    say(f"{count:,} segments")


@app.command()
def delete(name: Name) -> None:
    """Delete a memory, in all its languages."""
    from aligner.memory import delete_memory

    delete_memory(name)
    say(f"Deleted {name}.")
