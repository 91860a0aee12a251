"""The page's files, and the example documents that it offers."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

_FOLDER = Path(__file__).parent.with_name("page")
_EXAMPLES = _FOLDER.with_name("examples")  # a link in a checkout, and a copy in a wheel


def add_page(app: FastAPI) -> None:
    @app.get("/", include_in_schema=False)
    async def index() -> FileResponse:
        return FileResponse(_FOLDER / "index.html")

    @app.get("/examples", include_in_schema=False)
    def examples() -> dict[str, list[str]]:
        return {"files": sorted(path.name for path in _EXAMPLES.glob("*.txt"))}

    app.mount("/examples", StaticFiles(directory=_EXAMPLES))
    app.mount("/page", StaticFiles(directory=_FOLDER))
