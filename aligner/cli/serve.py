from typing import Annotated

from typer import Option


def serve(
    host: Annotated[
        str, Option(help="The address to listen on. Beyond loopback, set ALIGNER_API_KEYS.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
) -> None:
    """Serve the review page at /, and the HTTP API with Swagger UI at /docs."""
    from importlib import import_module

    import uvicorn

    import_module("aligner.app.access").check_address(host)
    uvicorn.run("aligner.app.server:create_app", factory=True, host=host, port=port, ws="none")
