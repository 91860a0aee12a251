import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from typer import Option


def serve(
    host: Annotated[
        str, Option(help="The address to listen on. Beyond loopback, set ALIGNER_API_KEYS.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
) -> None:
    """Serve the review page at /, and the HTTP API with Swagger UI at /docs."""
    import uvicorn

    from aligner.runtime.settings import ServiceSettings

    settings = ServiceSettings()
    settings.check_address(host)
    factory, grace = "aligner.app.server:create_app", settings.grace_seconds
    with _exiting_on_signals():
        uvicorn.run(factory, factory=True, host=host, port=port, ws="none", timeout_graceful_shutdown=grace)


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """uvicorn passes a signal on once it has shut down. A normal exit would then wait for busy threads."""
    stops = signal.SIGINT, signal.SIGTERM
    before = {number: signal.signal(number, lambda *_: os._exit(0)) for number in stops}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
