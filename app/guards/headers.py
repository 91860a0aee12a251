"""Headers that keep a browser from running, framing or storing what it should not."""

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .paths import DOCS, is_public, path_of

_POLICY = (
    "default-src 'self'{}; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'"
)


def with_security_headers(app: ASGIApp) -> ASGIApp:
    async def secured(scope: Scope, receive: Receive, send: Send) -> None:
        async def adding(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _headers(path_of(Request(scope))).items():
                    headers.setdefault(name, value)
            await send(message)

        await app(scope, receive, adding)

    return secured


def _headers(path: str) -> dict[str, str]:
    return {
        # Swagger UI starts from an inline script.
        "Content-Security-Policy": _POLICY.format(" 'unsafe-inline'" if path == DOCS else ""),
        "Cross-Origin-Resource-Policy": "same-origin",
        "Referrer-Policy": "same-origin",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache" if is_public(path) else "no-store",
    }
