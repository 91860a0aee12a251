"""Logs and metrics of requests, with none of the callers' text or keys."""

import logging
import time
from http import HTTPMethod

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import metrics

# Under uvicorn's logger, whose handler is there however the server was started.
log = logging.getLogger("uvicorn.aligner")


def with_request_log(app: ASGIApp) -> ASGIApp:
    async def logged(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        start, status = time.perf_counter(), 500

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await app(scope, receive, noting)
        finally:
            _note(scope, status, time.perf_counter() - start)

    return logged


def _note(scope: Scope, status: int, seconds: float) -> None:
    method = scope["method"] if scope["method"] in HTTPMethod.__members__ else "other"
    route = getattr(scope.get("route"), "path", "other")  # the template, such as /jobs/{job_id}
    metrics.REQUESTS.labels(method, route, status).inc()
    metrics.SECONDS.labels(route).observe(seconds)
    client = (scope.get("client") or "-")[0]
    log.info("%s %s %s %d %.3fs", client, method, route, status, seconds)
