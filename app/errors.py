"""Every error as {code, message}."""

from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from aligner.errors import AlignerError, InputError, LimitError, ModelUnavailableError
from aligner.validation import describe_problems

from .reply import Reply

_STATUSES = {LimitError: 413, InputError: 422, ModelUnavailableError: 503}


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(AlignerError)
    def ours(request: Request, error: AlignerError) -> Response:
        status = next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 500)
        return _reply(status, error.code, str(error))

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            return _reply(422, InputError.code, "send the body as JSON, with Content-Type: application/json")
        return _reply(422, InputError.code, describe_problems(error.errors()))

    @app.exception_handler(HTTPException)
    def protocol(request: Request, error: HTTPException) -> Response:
        code = LimitError.code if error.status_code == 413 else HTTPStatus(error.status_code).name.lower()
        reply = _reply(error.status_code, code, error.detail)
        reply.headers.update(error.headers or {})
        return reply

    @app.exception_handler(Exception)
    def unexpected(request: Request, error: Exception) -> Response:
        return _reply(500, "internal_error", "The request failed; the server's log has the cause.")


def _reply(status: int, code: str, message: str) -> Response:
    return Reply({"code": code, "message": message}, status)
