"""Translation memories over HTTP."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Form, Request, UploadFile
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from aligner import memory
from aligner.errors import naming_fields
from aligner.formats.corpus_input import CorpusInput
from aligner.jobs.options import PairsOfJob
from aligner.jobs.results import job_pairs
from aligner.jobs.uploads import temporarily_saved
from aligner.memory.lookup import (
    DEFAULT_CONCORDANCE,
    DEFAULT_MATCHES,
    DEFAULT_MIN_SCORE,
    MAX_CONCORDANCE,
    MAX_MATCHES,
)
from aligner.runtime.progress import Progress
from aligner.text.languages.names import TakesLanguageNames
from aligner.text.languages.resolving import LanguageCodes

from ..reply import FILE_REPLY, Reply, written_reply
from ..work import run_for, run_in_lane
from .schemas import GivenPair, Language, Many, error_replies

router = APIRouter(prefix="/memories", tags=["memories"])

_MISSING = error_replies({404: "There is no such memory"})
_JOB_ERRORS = error_replies({404: "There is no such job", 409: "The job is unfinished, or makes no pairs"})
_INCLUDE_REJECTED = "Also take the pairs that are marked as rejected"


class JudgedPair(GivenPair):
    accepted: bool | None = Field(default=None, description="A pair with `false` is left out")


class MemoryPairs(LanguageCodes, TakesLanguageNames):
    pairs: Many[JudgedPair]
    include_rejected: bool = Field(default=False, description=_INCLUDE_REJECTED)


class MemoryJob(PairsOfJob):
    job: str = Field(description="The id of a finished align, mine or filter job")


class MemorySearch(LanguageCodes, TakesLanguageNames):
    text: str
    memory: bool | str | list[str] = Field(default=True, description="true for all memories, or names")
    concordance: bool = Field(
        default=False, description="Find the entries that hold the text, on either side"
    )
    limit: int | None = Field(
        default=None,
        ge=1,
        description=f"{DEFAULT_MATCHES} by default, and up to {MAX_MATCHES}; "
        f"in a concordance {DEFAULT_CONCORDANCE}, and up to {MAX_CONCORDANCE}",
    )
    min_score: float = Field(default=DEFAULT_MIN_SCORE, ge=0, le=1)


class Memories(BaseModel):
    memories: list[memory.MemoryInfo]


class Matches(BaseModel):
    matches: list[memory.Match]


_PAIRS_EXAMPLE = {
    "source_lang": "en",
    "target_lang": "zh",
    "pairs": [{"source": "The last ferry leaves at nine.", "target": "末班渡轮九点出发。"}],
}


@router.get("", summary="List the memories")
def get_memories() -> Memories:
    """A memory is listed once for each pair of languages that it holds."""
    return Memories(memories=memory.list_memories())


@router.post("/search", response_model=Matches, responses=_MISSING, summary="Search the memories")
async def post_search(
    request: Request,
    body: Annotated[MemorySearch, Body(examples=[{"text": "The last ferry leaves at ten."}])],
) -> Reply:
    """A POST, so that the text is in no URL. With a language left out, every language is searched."""
    return Reply({"matches": await run_for(request, lambda _: memory.search(**dict(body)), [body.text])})


@router.post("/{name}/pairs", summary="Import pairs")
async def post_pairs(
    request: Request, name: str, body: Annotated[MemoryPairs, Body(examples=[_PAIRS_EXAMPLE])]
) -> memory.Imported:
    """Creates the memory if need be. Languages that are left out are detected."""

    def work(progress: Progress) -> memory.Imported:
        return memory.import_pairs(
            name,
            body.pairs,
            source_lang=body.source_lang,
            target_lang=body.target_lang,
            include_rejected=body.include_rejected,
            progress=progress,
        )

    return await run_in_lane(request, work, "import")


@router.post("/{name}/files", summary="Import a TMX or another corpus")
async def post_files(
    request: Request,
    name: str,
    files: list[UploadFile],
    source_lang: Annotated[Language | None, Form()] = None,
    target_lang: Annotated[Language | None, Form()] = None,
    encoding: Annotated[str | None, Form(description="Where the detected one is wrong")] = None,
    columns: Annotated[str | None, Form(description="The source's and the target's: en,zh or 2,3")] = None,
    include_rejected: Annotated[bool, Form(description=_INCLUDE_REJECTED)] = False,
) -> memory.Imported:
    """One file, or two line-aligned ones. If it fails, nothing is imported."""
    names = [column.strip() for column in columns.split(",")] if columns else None

    def work(progress: Progress) -> memory.Imported:
        with temporarily_saved(files) as paths:
            corpus = CorpusInput(paths, source_lang, target_lang, encoding, columns=names)
            imported = memory.import_corpus(name, corpus, progress, include_rejected=include_rejected)
        return replace(imported, warnings=[*map(naming_fields, imported.warnings)])

    return await run_in_lane(request, work, "import")


@router.post("/{name}/job", responses=_JOB_ERRORS, summary="Import a finished job's pairs")
async def post_job(
    request: Request, name: str, body: Annotated[MemoryJob, Body(examples=[{"job": "ID"}])]
) -> memory.Imported:
    """The pairs that the filter accepted, and those that a review confirmed."""

    def work(progress: Progress) -> memory.Imported:
        with job_pairs(body.job, body.threshold, body.min_confidence) as (source, target, pairs):
            return memory.import_pairs(
                name,
                pairs,
                source_lang=source,
                target_lang=target,
                include_rejected=body.include_rejected,
                progress=progress,
            )

    return await run_in_lane(request, work, "import")


@router.get(
    "/{name}/download",
    response_class=FileResponse,
    responses=_MISSING | FILE_REPLY,
    summary="Export a memory",
)
def get_download(
    name: str,
    format: Literal["tmx", "xliff", "po", "tsv", "csv", "jsonl", "xlsx"] = "tmx",
    source_lang: Language | None = None,
    target_lang: Language | None = None,
) -> FileResponse:
    """The languages give the direction, and choose the pair if the memory holds several."""
    export = partial(memory.export_memory, name, source_lang=source_lang, target_lang=target_lang)
    return written_reply(f"{name}.{format}", export)


@router.delete("/{name}", status_code=204, responses=_MISSING, summary="Delete a memory")
def delete_memory(name: str) -> None:
    memory.delete_memory(name)


@router.delete(
    "/{name}/entries/{id}",
    status_code=204,
    responses=error_replies({404: "There is no such memory, or no such entry in it"}),
    summary="Delete one entry of a memory",
)
def delete_entry(name: str, id: str) -> None:
    """A search gives each match's `memory` and `id`."""
    memory.delete_entry(name, id)
