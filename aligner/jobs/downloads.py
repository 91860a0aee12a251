"""A finished job's result as a file, written when it is asked for."""

import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal
from zipfile import ZIP_DEFLATED, ZipFile

from pydantic import BeforeValidator, Field

from aligner.errors import InputError
from aligner.filtering.criteria import Criteria
from aligner.filtering.judge import EVIDENCE, QUALITY, score_fields
from aligner.filtering.outputs import Part, PartWriter
from aligner.formats import CORPUS_FORMATS, open_output
from aligner.formats.corpus import TWO_FILES
from aligner.jobs.finetuning import CARD
from aligner.jobs.results import judged_records
from aligner.jobs.store import StoredJob
from aligner.jobs.translating import translated_path
from aligner.review.store import reviewed_alignment
from aligner.runtime.paths import COMPRESSIONS
from aligner.text.languages.codes import base_language, canonical
from aligner.validation import Options

_ZIP = "zip"
_ALIASES = {"xlf": "xliff", "txt": _ZIP, TWO_FILES: _ZIP}
_EXTENSIONS = {"xliff": "xlf", "xliff2": "xlf"}

Format = Literal[
    "tmx", "xliff", "xliff2", "po", "tbx", "tsv", "csv", "xlsx", "jsonl", "zip", "json", "links", "md"
]


def _format_name(given: object) -> object:
    return _ALIASES.get(given.lower(), given.lower()) if isinstance(given, str) else given


class DownloadOptions(Options):
    format: Annotated[Format, BeforeValidator(_format_name)] | None = Field(
        default=None,
        description="By default `tmx`, a filter or translate job's own format, or `md` for a model card. "
        "`zip` holds two line-aligned files",
    )
    compression: Literal["gz", "xz", "zst", "bz2"] | None = None
    part: Part = Field(default="kept", description="Filter jobs")
    threshold: float | None = Field(default=None, ge=0, description="Filter jobs: cut at another score")
    scores: bool = Field(default=False, description="Filter jobs: add the scores to the kept pairs")
    accepted_only: bool = Field(default=False, description="Align and mine jobs")
    min_confidence: float = Field(default=0, ge=0, le=1, description="Align and mine jobs")

    def check(self, kind: str, formats: tuple[str, ...], *options: str) -> None:
        if self.format not in (None, *formats):
            raise InputError(f"a job of kind {kind} is written as {', '.join(formats)}; not {self.format}")
        if others := [*self.model_dump(exclude_defaults=True, exclude={"format", "compression", *options})]:
            raise InputError(f"{others[0]} does not apply to a job of kind {kind}")


@dataclass(frozen=True)
class Download:
    path: Path
    name: str
    left_out: int = 0  # links that were not wanted, or that the format cannot carry


def write_download(job: StoredJob, wanted: DownloadOptions, folder: Path) -> Download:
    write = {"filter": _filtered, "finetune": _card, "translate": _translated}.get(job.kind, _aligned)
    download = write(job, wanted, folder)
    if not wanted.compression:
        return download
    packed = folder / f"packed.{wanted.compression}"
    with download.path.open("rb") as plain, open_output(packed) as file:
        shutil.copyfileobj(plain, file)
    return replace(download, path=packed, name=f"{download.name}.{wanted.compression}")


def _card(job: StoredJob, wanted: DownloadOptions, folder: Path) -> Download:
    wanted.check(job.kind, ("md",))
    return Download(job.folder / CARD, f"{job.options['name']}.md")


def _translated(job: StoredJob, wanted: DownloadOptions, folder: Path) -> Download:
    if wanted.format:
        raise InputError("a translated file comes in its own format; leave format out", fields=["format"])
    wanted.check(job.kind, ())
    path, summary = translated_path(job), job.summary
    return Download(
        path, translated_name(job.files[0].name, summary["source_lang"], summary["target_lang"], path)
    )


def translated_name(upload: str, source_lang: str, target_lang: str, translated: Path) -> str:
    return f"{_stem(upload, source_lang)}.{canonical(target_lang)}{translated.suffix}"


def _aligned(job: StoredJob, wanted: DownloadOptions, folder: Path) -> Download:
    wanted.check(job.kind, (*CORPUS_FORMATS, _ZIP, "json", "links"), "accepted_only", "min_confidence")
    whole, format = reviewed_alignment(job.folder), wanted.format or "tmx"
    alignment = whole.narrowed(accepted_only=wanted.accepted_only, min_confidence=wanted.min_confidence)
    with _destination(folder, format, whole.source_lang, whole.target_lang) as paths:
        not_carried = alignment.save(
            paths,
            format=None if format == _ZIP else format,
            document=job.files[0].name,
            explained=job.is_explained,
        )
    return _download(job, folder, "aligned", format, alignment.stats.left_out + not_carried)


def _filtered(job: StoredJob, wanted: DownloadOptions, folder: Path) -> Download:
    wanted.check(job.kind, (*CORPUS_FORMATS, _ZIP), "part", "threshold", "scores")
    scored = score_fields(job.options_as(Criteria)) if wanted.scores or wanted.part != "kept" else ()
    fields = [name for name in scored if job.is_explained or name not in (QUALITY, EVIDENCE)]
    with judged_records(job, wanted.threshold) as (corpus, judged):
        own = ("tsv" if fields else _ZIP) if corpus.format == TWO_FILES else corpus.format
        format = wanted.format or own
        if format == _ZIP and (wanted.scores or wanted.part == "all"):
            raise InputError("two line-aligned files have no place for scores; choose another format")
        with (
            _destination(folder, format, corpus.source_lang, corpus.target_lang) as paths,
            ExitStack() as stack,
        ):
            writer = PartWriter(stack, corpus, wanted.part, paths, format, fields)
            for record, verdict in judged:
                writer.add(record, verdict)
    return _download(job, folder, wanted.part, format)


@contextmanager
def _destination(folder: Path, format: str, *langs: str | None) -> Iterator[list[Path]]:
    if format != _ZIP:
        yield [folder / "result"]
        return
    sides = [folder / "source", folder / "target"]
    yield sides
    with ZipFile(folder / "result", "w", ZIP_DEFLATED) as archive:
        for side, lang in zip(sides, langs, strict=True):
            archive.write(side, f"{side.name}.{canonical(lang or 'und')}.txt")


def _download(job: StoredJob, folder: Path, label: str, format: str, left_out: int = 0) -> Download:
    stem = _stem(job.files[0].name, job.summary["source_lang"])
    return Download(folder / "result", f"{stem}.{label}.{_EXTENSIONS.get(format, format)}", left_out)


def _stem(name: str, lang: str) -> str:
    """The upload's name without its extensions and its language: `Guide v2.1.en.md.gz` -> `Guide v2.1`."""
    language = base_language(canonical(lang))
    for ending in ("|".join(map(re.escape, COMPRESSIONS)), r"\.[a-z]\w{0,11}", rf"\.{language}([-_]\w+)?"):
        name = re.sub(f"({ending})$", "", name, flags=re.IGNORECASE | re.ASCII)
    return name.lstrip(".") or "job"
