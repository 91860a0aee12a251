from typing import Annotated

from typer import Argument, Option

from aligner.cli import options
from aligner.cli.console import say, showing_progress


def translate(
    target_lang: Annotated[str, Option(help="A BCP 47 code.")],
    file: Annotated[str, Argument(help="A document; - is standard input.")] = "-",
    source_lang: options.SourceLang = None,
    model: Annotated[str | None, Option(help="A model's name; the pair's default when left out.")] = None,
    output: options.Output = "-",
    lines: options.Lines = False,
    encoding: options.Encoding = None,
) -> None:
    """Translate a document, sentence by sentence."""
    import aligner
    from aligner.formats import open_output, read_document, read_lines

    with open_output(output) as stream, showing_progress() as progress:
        texts = read_lines(file, encoding) if lines else [read_document(file, encoding).removesuffix("\n")]
        result = aligner.translate(
            texts, source_lang=source_lang, target_lang=target_lang, model=model, progress=progress
        )
        stream.write("".join(f"{text}\n" for text in result.translation).encode())
    for sentence in result.untranslated:
        say(f"Left wholly or partly untranslated: {sentence}")
    say(f"Translated with {result.model}.")
