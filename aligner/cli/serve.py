from typing import Annotated

from typer import Option

from aligner.errors import InputError


def serve(
    host: Annotated[
        str, Option(help="The address to listen on. Beyond loopback, set ALIGNER_API_KEYS.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
) -> None:
    """Serve the review page at /, and the HTTP API with Swagger UI at /docs."""
    import socket

    import uvicorn

    from aligner.app.access import NEEDS_KEY, is_beyond_loopback
    from aligner.app.settings import read_settings

    settings = read_settings()
    if not (settings.api_keys or settings.allow_no_key):
        addresses = socket.getaddrinfo(host or None, port, flags=socket.AI_PASSIVE)
        if any(is_beyond_loopback(str(address[0])) for *_, address in addresses):
            raise InputError(NEEDS_KEY)
    uvicorn.run("aligner.app.server:create_app", factory=True, host=host, port=port, ws="none")
