from typing import Annotated

from typer import Option


def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
) -> None:
    """Serve the HTTP API, with Swagger UI at /docs."""
    import uvicorn

    uvicorn.run("aligner.app.server:create_app", factory=True, host=host, port=port)
