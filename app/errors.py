"""Every error as {code, message, fields}, or as LibreTranslate's clients expect it."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from aligner.errors import (
    AlignerError,
    ConflictError,
    InputError,
    LimitError,
    ModelUnavailableError,
    NotFoundError,
    QueueFullError,
    fields_named,
    naming_fields,
)
from aligner.validation import describe_problems, fields_of

from .guards.paths import is_libretranslate, path_of
from .reply import Reply

LIBRETRANSLATE_STATUSES = {401: 403, 413: 400, 422: 400, 503: 500}

_STATUSES: dict[type[AlignerError], int] = {  # the first that fits an error counts
    NotFoundError: 404,
    ConflictError: 409,
    LimitError: 413,
    InputError: 422,
    QueueFullError: 429,
    ModelUnavailableError: 503,
}
_CODES = {413: LimitError.code, 422: InputError.code}


def add_error_handlers(app: FastAPI) -> None:
    # Coroutines, so that a refusal never waits for a thread.
    @app.exception_handler(AlignerError)
    async def ours(request: Request, error: AlignerError) -> Response:
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
        headers = {"Retry-After": str(error.retry_seconds)} if isinstance(error, QueueFullError) else None
        return error_reply(request, status, _CODES.get(status, error.code), str(error), headers, error.fields)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        message = describe_problems(error.errors())
        if isinstance(error.body, bytes):
            message = "send the body as JSON, with Content-Type: application/json"
        # A place begins with the part of the request, such as `body`.
        fields = fields_of(each["loc"][1:] for each in error.errors() if each["type"] != "json_invalid")
        return error_reply(request, 422, InputError.code, message, fields=fields)

    @app.exception_handler(HTTPException)
    async def protocol(request: Request, error: HTTPException) -> Response:
        return refusal(request, error)

    @app.exception_handler(ClientDisconnect)
    async def abandoned(request: Request, error: ClientDisconnect) -> Response:
        return Response(status_code=499)  # nginx's status for it; only the log and the metrics see it

    @app.exception_handler(Exception)
    async def unexpected(request: Request, error: Exception) -> Response:
        return error_reply(
            request, 500, "internal_error", "The request failed; the server's log has the cause."
        )


def refusal(request: Request, error: HTTPException) -> Response:
    status = error.status_code
    code = _CODES.get(status) or HTTPStatus(status).name.lower()
    return error_reply(request, status, code, error.detail, error.headers)


def error_reply(
    request: Request,
    status: int,
    code: str,
    message: str,
    headers: Mapping[str, str] | None = None,
    fields: Sequence[str] = (),
) -> Response:
    fields, message = fields or fields_named(message), naming_fields(message)
    if is_libretranslate(path_of(request)):
        return Reply({"error": message}, LIBRETRANSLATE_STATUSES.get(status, status), headers)
    return Reply({"code": code, "message": message} | ({"fields": fields} if fields else {}), status, headers)
