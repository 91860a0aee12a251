"""Logs and metrics of requests, with none of the callers' text or keys."""

import logging
import os
import time
import traceback
from http import HTTPMethod
from typing import Any

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from . import metrics

# Under uvicorn's logger, whose handler is there however the server was started.
log = logging.getLogger("uvicorn.aligner")

_QUOTING_PARSERS = ("python_multipart", "pypdf")  # they log what they cannot read


def keep_text_out_of_logs() -> None:
    """For the whole process, since any library may log an exception."""
    # Its lines hold query strings. A filter, unlike a level, lasts if uvicorn sets up its logs later.
    logging.getLogger("uvicorn.access").addFilter(_never)
    for name in _QUOTING_PARSERS:
        logging.getLogger(name).setLevel(logging.CRITICAL)
    logging.setLogRecordFactory(_record)


def _never(record: logging.LogRecord) -> bool:
    return False


def _record(*arguments: Any, **options: Any) -> logging.LogRecord:
    record = logging.LogRecord(*arguments, **options)
    if record.exc_info and (error := record.exc_info[1]):
        record.exc_info, record.exc_text = None, _traceback(error)
    return record


def _traceback(error: BaseException) -> str:
    """Where each exception of the chain arose, and its type. Its message may quote a user's text."""
    chain = [error]
    for each in chain:
        causes = [each.__cause__ or each.__context__, *getattr(each, "exceptions", ())]
        chain += [cause for cause in causes if cause and cause not in chain]
    return "\n".join(
        f"Traceback:\n{''.join(traceback.format_tb(each.__traceback__))}{_name(each)}"
        for each in reversed(chain)
    )


def _name(error: BaseException) -> str:
    # The system's own words, such as "No space left on device", are safe and tell the most.
    number = error.errno if isinstance(error, OSError) else None
    return type(error).__qualname__ + (f": {os.strerror(number)}" if isinstance(number, int) else "")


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
