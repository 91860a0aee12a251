"""For whoever runs the service: liveness, readiness and metrics. None waits for a thread."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from aligner.version import VERSION

from ..errors import error_reply
from ..reply import Reply
from . import schemas

router = APIRouter()


@router.get("/health", summary="Check that the server is up")
async def get_health() -> schemas.Health:
    """Answers while models load, and while they are busy."""
    return schemas.Health(version=VERSION)


@router.get(
    "/ready",
    response_model=schemas.Health,
    responses={503: {"model": schemas.Error, "description": "The encoder is not loaded yet"}},
    summary="Check that the encoder is loaded",
)
async def get_ready(request: Request) -> Response:
    if not request.app.state.ready.is_set():
        return error_reply(request, 503, "not_ready", "The encoder is not loaded yet; the log says more")
    return Reply(schemas.Health(version=VERSION).model_dump())


@router.get("/metrics", response_class=PlainTextResponse, summary="Metrics for Prometheus")
async def get_metrics() -> Response:
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
