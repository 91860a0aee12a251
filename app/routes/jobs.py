"""The endpoints of jobs."""

from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, File, Form, Query, Request, Response, UploadFile
from fastapi.responses import FileResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, BeforeValidator
from starlette.concurrency import run_in_threadpool

from aligner.filtering.report import FilterReport
from aligner.jobs import control, store
from aligner.jobs.downloads import DownloadOptions, write_download
from aligner.jobs.inputs import naming_uploads
from aligner.jobs.results import filter_report
from aligner.jobs.schemas import Job, Kind

from ..reply import FILE_REPLY, file_reply
from .schemas import error_replies

router = APIRouter(tags=["jobs"])

_OF_ONE_JOB = error_replies(
    {404: "There is no such job", 409: "The job has no such result, or is from a later version"}
)


class Jobs(BaseModel):
    jobs: list[Job]


class _RoomFirst(APIRoute):
    """A full queue is reported before the upload is read; a dependency would run only after it."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def checked(request: Request) -> Response:
            await run_in_threadpool(control.check_room)
            return await handle(request)

        return checked


def _chosen(files: list[UploadFile | str]) -> list[UploadFile | str]:
    """A form sends an empty text, or a file with no name and no content, where no file was chosen."""
    return [file for file in files if (file if isinstance(file, str) else file.filename or file.size)]


_Files = Annotated[list[UploadFile], BeforeValidator(_chosen)]
_FILES = "One document or two; a corpus, or two line-aligned files; none to fine-tune on a `job`"


def post_job(
    kind: Annotated[
        Kind, Form(examples=["filter"], description="`mine` takes two files, and `align` one or two")
    ],
    response: Response,
    # With no example, Swagger UI would open with no file picker.
    files: Annotated[_Files, File(description=_FILES, examples=[[""]])] = [],  # noqa: B006
    options: Annotated[str, Form(description='A JSON object, such as `{"source_lang": "en"}`')] = "{}",
    dev: Annotated[_Files, File(description="For fine-tuning: a dev corpus")] = [],  # noqa: B006
    glossary: Annotated[_Files, File(description="For translating: a glossary")] = [],  # noqa: B006
) -> Job:
    """The job goes on after a restart. Follow it at `GET /jobs/{id}`."""
    job = control.submit(kind, files, dev, options, glossary)
    response.headers["Location"] = f"/jobs/{job.id}"
    return job.view()


router.add_api_route(
    "/jobs",
    post_job,
    methods=["POST"],
    status_code=202,
    summary="Align, mine, filter, fine-tune or translate from files",
    route_class_override=_RoomFirst,
)


@router.get("/jobs", summary="List the jobs, newest first")
def get_jobs() -> Jobs:
    return Jobs(jobs=[job.view() for job in reversed(store.all_jobs())])


@router.get("/jobs/{id}", responses=_OF_ONE_JOB, summary="See a job's status and progress")
def get_job(id: str) -> Job:
    return store.load(id).view()


@router.post("/jobs/{id}/cancel", responses=_OF_ONE_JOB, summary="Stop a job")
def cancel_job(id: str) -> Job:
    """A job that has ended already stays as it is."""
    job = store.load(id)
    control.cancel(job)
    return job.view()


@router.delete("/jobs/{id}", status_code=204, responses=_OF_ONE_JOB, summary="Delete a job and its files")
def delete_job(id: str) -> None:
    """Its uploads, result and review go, also while it runs. A model that it made stays."""
    control.delete(id)


@router.get("/jobs/{id}/report", responses=_OF_ONE_JOB, summary="See what a filter job keeps at a threshold")
def get_report(
    id: str, threshold: Annotated[float | None, Query(ge=0, allow_inf_nan=False)] = None
) -> FilterReport:
    with store.reading(id, "filter") as job:
        return filter_report(job, threshold)


@router.get(
    "/jobs/{id}/download",
    response_class=FileResponse,
    responses=_OF_ONE_JOB | FILE_REPLY,
    summary="Download a job's result",
)
def download_job(id: str, wanted: Annotated[DownloadOptions, Query()]) -> Response:
    """An alignment has its review's edits. `X-Left-Out` counts the links that are not in the file."""
    with store.reading(id) as job, naming_uploads(job), ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="download-", dir=job.folder))
        download = write_download(job, wanted, Path(folder))
        reply = file_reply(download.path, download.name, stack)
    reply.headers.update(
        {"Content-Disposition": _attachment(download.name), "X-Left-Out": str(download.left_out)}
    )
    return reply


def _attachment(name: str) -> str:
    """Starlette gives only one form of the name, and `curl -OJ` reads only the plain one."""
    plain = "".join(c if c.isascii() and (c.isalnum() or c in "._- ") else "_" for c in name)
    return f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
