"""A limit on the size of a request. Starlette's own answers in plain text, and not as {code, message}."""

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 64_000_000


def with_body_limit(app: ASGIApp) -> ASGIApp:
    async def limited(scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(
                    413, f"a request may hold {MAX_BODY_BYTES:,} bytes; use the command line for more"
                )
            return message

        await app(scope, counting, send)

    return limited
