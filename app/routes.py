"""The endpoints. Models run in worker threads, so that /health answers while they are busy."""

from typing import Annotated, Any

from fastapi import APIRouter, Body
from fastapi.responses import RedirectResponse

from aligner.alignment.align import align
from aligner.alignment.results import Alignment
from aligner.filtering.filter import Filtered, filter_pairs
from aligner.settings import Settings
from aligner.translation.translate import Translation, list_models, translate
from aligner.version import VERSION

from . import schemas
from .reply import Reply

router = APIRouter()

_ERRORS: dict[int | str, dict[str, Any]] = {
    422: {"model": schemas.Error, "description": "A bad request; the message names the cause"},
    503: {"model": schemas.Error, "description": "A model cannot be had; the message says what to do"},
}


@router.post("/align", response_model=Alignment, responses=_ERRORS, summary="Align two documents")
def post_align(
    request: Annotated[schemas.AlignRequest, Body(openapi_examples=schemas.ALIGN_EXAMPLES)],
) -> Reply:
    """Every non-blank sentence lands in exactly one pair. Mining returns only accepted pairs."""
    return Reply(align(**request.model_dump()))


@router.post("/filter", response_model=Filtered, responses=_ERRORS, summary="Judge sentence pairs")
def post_filter(
    request: Annotated[schemas.FilterRequest, Body(openapi_examples=schemas.FILTER_EXAMPLES)],
) -> Reply:
    """A pair is accepted when 0.7 BLEU + 0.9 cosine + 0.1 Manhattan reaches 0.9 and no rule objects."""
    return Reply(filter_pairs(**request.model_dump()))


@router.post("/translate", response_model=Translation, responses=_ERRORS, summary="Translate text")
def post_translate(
    request: Annotated[schemas.TranslateRequest, Body(openapi_examples=schemas.TRANSLATE_EXAMPLES)],
) -> Reply:
    """Sentence by sentence. A model is downloaded and converted the first time that it is asked for."""
    return Reply(translate(**request.model_dump()))


@router.get("/models", summary="List the models")
def get_models() -> schemas.Models:
    return schemas.Models(encoder=Settings().encoder, models=list_models())


@router.get("/health", summary="Check that the server is up")
async def get_health() -> schemas.Health:
    return schemas.Health(version=VERSION)


@router.get("/", include_in_schema=False)
async def get_home() -> RedirectResponse:
    return RedirectResponse("docs")
