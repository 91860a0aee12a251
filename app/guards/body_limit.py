"""Limits on a request's body, checked before it is parsed. Starlette's limit answers in plain text."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from aligner.runtime.settings import ServiceSettings

from ..errors import refusal
from .paths import path_of, takes_uploads
from .sentence_limits import USE_A_JOB

_VALUES_A_SENTENCE = 20  # room for its id, its translation and the scores of an earlier reply
_VALUES_BESIDES = 1000


def with_body_limit(app: ASGIApp) -> ASGIApp:
    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await app(scope, receive, send)
        request = Request(scope)
        meter = _Meter(request)
        try:
            meter.check_size(int(request.headers.get("content-length", 0)))
        except HTTPException as error:
            return await refusal(request, error)(scope, receive, send)

        async def metered() -> Message:
            message = await receive()
            meter.add(message.get("body", b""))
            return message

        await app(scope, metered, send)

    return limited


class _Meter:
    def __init__(self, request: Request) -> None:
        self._settings: ServiceSettings = request.app.state.settings
        kind = request.headers.get("content-type", "").lower()
        self._is_upload = kind.startswith("multipart/") and takes_uploads(path_of(request))
        self._commas = CommaCounter() if "json" in kind.partition(";")[0] else None
        self._state = request.state
        self._state.body_bytes = 0  # the request's lane is chosen by this too

    def add(self, chunk: bytes) -> None:
        self._state.body_bytes += len(chunk)
        self.check_size(self._state.body_bytes)
        # Megabytes of tiny values would take gigabytes and seconds to validate, before any were counted.
        most = _VALUES_A_SENTENCE * self._settings.max_sentences + _VALUES_BESIDES
        if self._commas and self._commas.add(chunk) > most:
            raise HTTPException(413, f"A request may hold {most:,} JSON values; {USE_A_JOB}")

    def check_size(self, size: int) -> None:
        if self._is_upload and size > (most := self._settings.max_upload_bytes):
            raise HTTPException(
                413,
                f"An upload may hold {most:,} bytes; for more, compress the files, "
                "use the command line, or raise ALIGNER_MAX_UPLOAD_BYTES",
            )
        if not self._is_upload and size > (most := self._settings.max_request_bytes):
            raise HTTPException(413, f"A request may hold {most:,} bytes; {USE_A_JOB}")


class CommaCounter:
    """Counts the commas between the values of a JSON text, as its chunks arrive."""

    def __init__(self) -> None:
        self._commas = self._quotes = 0
        self._escape = b""

    def add(self, chunk: bytes) -> int:
        plain = (self._escape + chunk).replace(b"\\\\", b"").replace(b'\\"', b"")
        self._escape = b"\\" if plain.endswith(b"\\") else b""
        parts = plain.split(b'"')
        self._commas += b"".join(parts[self._quotes % 2 :: 2]).count(b",")
        self._quotes += len(parts) - 1
        return self._commas
