"""LibreTranslate's file translation: one request translates a file, and another fetches the result."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from secrets import token_urlsafe
from tempfile import mkdtemp
from typing import Annotated

from fastapi import APIRouter, FastAPI, File, Form, Request, UploadFile
from fastapi.responses import FileResponse
from typing_extensions import TypedDict

from aligner.errors import NotFoundError
from aligner.jobs.downloads import Download, translated_name
from aligner.jobs.uploads import shown_name, temporarily_saved
from aligner.runtime.progress import Progress
from aligner.translation.documents.files import translate_file, translated_extension

from ..guards.keys import check_key
from ..guards.sentence_limits import count_within_limits
from ..reply import FILE_REPLY, file_reply
from ..work import run_in_lane
from .libretranslate import check_whole
from .libretranslate_languages import from_code, from_source_code
from .schemas import LibreTranslateError

KEPT_MINUTES = 30
_UNPACKED_PER_REQUEST_BYTE = 10

_waiting: dict[str, Download] = {}  # by secret; each is in a folder of its own


def _discard(secret: str) -> None:
    if download := _waiting.pop(secret, None):
        shutil.rmtree(download.path.parent, ignore_errors=True)


@asynccontextmanager
async def _discarding_at_exit(app: FastAPI) -> AsyncIterator[None]:
    yield
    for secret in list(_waiting):
        _discard(secret)


router = APIRouter(prefix="/libretranslate", tags=["LibreTranslate"], lifespan=_discarding_at_exit)


class TranslatedFile(TypedDict):
    translatedFileUrl: str


@router.post("/translate_file", summary="Translate a file, as LibreTranslate does")
async def post_translate_file(
    request: Request,
    file: Annotated[UploadFile, File()],
    source: Annotated[str, Form(examples=["auto"], description="A code, or auto")],
    target: Annotated[str, Form(examples=["ro"])],
    api_key: Annotated[str | None, Form()] = None,
) -> TranslatedFile:
    """The address needs no key, and lasts for 30 minutes. A PDF comes back as plain text."""
    check_key(request, api_key or request.query_params.get("api_key"))
    settings = request.app.state.settings

    def work(progress: Progress) -> Download:
        def within_limits(stage: str, done: int, total: int | None) -> None:
            count_within_limits([total or 0], settings)
            progress(stage, done, total)

        with temporarily_saved([file], _UNPACKED_PER_REQUEST_BYTE * settings.max_request_bytes) as [path]:
            output = Path(folder, f"translated{translated_extension(path)}")
            result = translate_file(
                path,
                output,
                source_lang=from_source_code(source),
                target_lang=from_code(target),
                max_matches=0,
                progress=within_limits,
            )
        check_whole(result)
        name = translated_name(shown_name(file), result.source_lang, result.target_lang, output)
        return Download(output, name)

    with ExitStack() as stack:
        folder, secret = mkdtemp(), token_urlsafe(32)
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        _waiting[secret] = await run_in_lane(request, work, "large")
        stack.pop_all()
    asyncio.get_running_loop().call_later(60 * KEPT_MINUTES, _discard, secret)
    return {"translatedFileUrl": str(request.url_for("download_file", secret=secret))}


@router.get(
    "/download_file/{secret}",
    response_class=FileResponse,
    responses=FILE_REPLY | {404: {"model": LibreTranslateError, "description": "There is no such file"}},
    summary="Fetch a translated file",
)
async def download_file(secret: str) -> FileResponse:
    if secret not in _waiting:
        raise NotFoundError(f"There is no such file; a translated one is kept for {KEPT_MINUTES} minutes")
    return file_reply(_waiting[secret].path, _waiting[secret].name)
