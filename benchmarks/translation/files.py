"""A file's translation against that of its sentences as a list: python -m benchmarks.translation.files DATA

English to German with t5-small. The DOCX and the page are made from chapters of the course.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import docx
from markdown_it import MarkdownIt

from aligner.formats import open_document
from aligner.translation.documents.content import TranslateOptions
from aligner.translation.documents.files import translate_file
from aligner.translation.translate import translate
from benchmarks.common import data

OPTIONS: TranslateOptions = {"source_lang": "en", "target_lang": "de", "model": "t5-small", "memory": False}


def as_docx(chapter: Path, path: Path) -> Path:
    document = docx.Document()
    for block in open_document(chapter).blocks:
        paragraph, depth = document.add_paragraph(), 0
        for part in block.content:
            depth += 0 if isinstance(part, str) else part.depth
            paragraph.add_run(part if isinstance(part, str) else part.text).bold = depth > 0 or None
    document.save(str(path))
    return path


def as_html(chapter: Path, path: Path) -> Path:
    path.write_text(MarkdownIt().render(chapter.read_text("utf-8")), "utf-8")
    return path


def main() -> None:
    documents = data.parser(__doc__).parse_args().data / "documents"
    chapter = documents / "course/en/2.mdx"
    translate("The model is loaded before the clock starts.", **OPTIONS)
    print("file\tsentences\tfile, s\tlist, s\tratio\tratio of CPU seconds")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for path in (
            chapter,
            as_docx(chapter, folder / "2.docx"),
            as_html(documents / "course/en/1.mdx", folder / "1.html"),
            documents / "talks/en/04_the-transformer-architecture.srt",
        ):
            start = _clocks()
            result = translate_file(path, folder / f"out{path.suffix}", **OPTIONS)
            middle = _clocks()
            translate([segment.source for segment in result.segments], **OPTIONS)
            (wall, cpu), (list_wall, list_cpu) = _between(start, middle), _between(middle, _clocks())
            figures = (f"{each:.2f}" for each in (wall, list_wall, wall / list_wall, cpu / list_cpu))
            print(path.name, len(result.segments), *figures, sep="\t")


def _clocks() -> tuple[float, float]:
    return time.perf_counter(), time.process_time()


def _between(start: tuple[float, float], end: tuple[float, float]) -> tuple[float, float]:
    return end[0] - start[0], end[1] - start[1]


if __name__ == "__main__":
    main()
