"""LibreTranslate's wire format, so that its clients work by changing a URL."""

import json
from typing import Any

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field
from starlette.concurrency import run_in_threadpool

from aligner.errors import AlignerError, InputError
from aligner.memory import search
from aligner.memory.lookup import MAX_MATCHES, looking_up
from aligner.runtime.progress import Progress
from aligner.text.languages.codes import UNDETERMINED, canonical
from aligner.text.languages.detection import detect
from aligner.translation.results import Translation
from aligner.translation.translate import likely_source
from aligner.validation import validated

from ..guards.keys import check_key
from ..guards.sentence_limits import RunningText
from ..reply import Reply
from ..work import run_for
from .libretranslate_languages import Detection, Language, detection, from_code, from_source_code, languages
from .translation import TRANSLATORS, TextFormat, running_text

router = APIRouter(prefix="/libretranslate", tags=["LibreTranslate"])


class Detect(BaseModel):
    q: str = Field(examples=["Das Haus ist klein."])
    api_key: str | None = None


class Translate(BaseModel):
    q: str | list[str] = Field(examples=["The house is small."])
    source: str = Field(examples=["auto"], description="A code, or auto")
    target: str = Field(examples=["ro"])
    format: TextFormat = "text"
    alternatives: int = Field(default=0, ge=0, description="How many other stored translations to list")
    api_key: str | None = None


def _taking(model: type[BaseModel]) -> dict[str, Any]:
    """The OpenAPI description of parameters that are read by hand, as they may come in three ways."""
    kinds = "application/json", "application/x-www-form-urlencoded"
    return {"requestBody": {"content": {kind: {"schema": model.model_json_schema()} for kind in kinds}}}


@router.post("/translate", openapi_extra=_taking(Translate), summary="Translate, as LibreTranslate does")
async def post_translate(request: Request) -> Reply:
    """With the memories and the pair's default model. Parameters may also be in the query string."""
    asked = validated(Translate, await _parameters(request))
    texts = [asked.q] if isinstance(asked.q, str) else asked.q
    source, target = from_source_code(asked.source), from_code(asked.target)
    seen = await running_text(texts, asked.format)

    def work(progress: Progress) -> Reply:
        origin = source or _detected_for(seen, target)
        outputs = _translated(texts, asked.format, origin, target, progress)
        reply: dict[str, list[Any]] = {"translatedText": outputs}
        if not source:
            reply["detectedLanguage"] = [detection(seen, origin)] * len(outputs)
        if asked.alternatives:
            reply["alternatives"] = [
                [] if asked.format == "html" else _alternatives(text, origin, target)[: asked.alternatives]
                for text in texts
            ]
        return Reply({name: each[0] for name, each in reply.items()} if isinstance(asked.q, str) else reply)

    return await run_for(request, work, RunningText(seen, source))


@router.post(
    "/detect",
    response_model=list[Detection],
    openapi_extra=_taking(Detect),
    summary="Detect a text's language",
)
async def post_detect(request: Request) -> Reply:
    texts = [validated(Detect, await _parameters(request)).q]
    return await run_for(request, lambda _: Reply([detection(texts, detect(texts))]), 1)


@router.get(
    "/languages", response_model=list[Language], summary="List the languages of the models and the memories"
)
async def get_languages(request: Request) -> Reply:
    await _parameters(request)
    return await run_in_threadpool(lambda: Reply(languages()))


@router.get("/health", summary="Check that the server is up, as LibreTranslate does")
async def get_health() -> dict[str, str]:
    return {"status": "ok"}


async def _parameters(request: Request) -> dict[str, Any]:
    """Those of the query string and of the body, once the key is found good."""
    body: Any
    if "json" in request.headers.get("content-type", "").lower():
        try:
            body = json.loads(await request.body() or "{}")
        except (ValueError, RecursionError):
            body = None
    else:
        async with request.form(max_part_size=request.app.state.settings.max_request_bytes) as form:
            body = dict(form)
    given = dict(request.query_params) | (body if isinstance(body, dict) else {})
    check_key(request, key if isinstance(key := given.get("api_key"), str) else None)
    if not isinstance(body, dict):
        raise InputError("the body is not a JSON object")
    return {name: value for name, value in given.items() if name == "q" or value not in (None, "")}


def _translated(
    texts: list[str], format: TextFormat, source: str, target: str, progress: Progress
) -> list[str]:
    if source in (canonical(target), UNDETERMINED):
        return texts
    result = TRANSLATORS[format](
        texts, source_lang=source, target_lang=target, max_matches=0, progress=progress
    )
    check_whole(result)
    return list(result.translation)


def check_whole(result: Translation) -> None:
    """This protocol cannot say that only a part is translated."""
    if result.warning:
        raise AlignerError(result.warning)


def _detected_for(texts: list[str], target_lang: str) -> str:
    target = canonical(target_lang)
    if detect(texts) == target and detection(texts, target)["confidence"] > 50:
        return target  # a client that translates whatever it meets gets such text back as it is
    with looking_up(True, None, target) as lookup:
        return likely_source(texts, target, lookup)


def _alternatives(text: str, source: str, target: str) -> list[str]:
    matches = search(text, source_lang=source, target_lang=target, limit=MAX_MATCHES, min_score=1)
    return [match.target for match in matches[1:]]
