"""Results as JSON, or as a file."""

import json
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from fastapi.responses import FileResponse, JSONResponse
from starlette.background import BackgroundTask

_BYTES = "application/octet-stream"
FILE_REPLY: dict[int | str, dict[str, Any]] = {200: {"content": {_BYTES: {}}, "description": "The file"}}


class Reply(JSONResponse):
    """Unlike FastAPI's own, it can send back text that was cut in the middle of a surrogate pair."""

    def render(self, content: Any) -> bytes:
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=_fields)
        return text.encode(errors="backslashreplace")


def file_reply(path: Path, name: str, cleanup: ExitStack | None = None) -> FileResponse:
    """It takes over `cleanup`, and closes it once the file is sent."""
    afterwards = BackgroundTask(cleanup.pop_all().close) if cleanup else None
    return FileResponse(path, media_type=_BYTES, filename=name, background=afterwards)


def written_reply(name: str, write: Callable[[Path], object]) -> FileResponse:
    """A file that is written for this reply alone, to a path with the extension of `name`."""
    with ExitStack() as stack:
        path = Path(stack.enter_context(TemporaryDirectory()), f"reply{Path(name).suffix}")
        write(path)
        return file_reply(path, name, stack)


def _fields(result: Any) -> dict[str, Any]:
    return {field.name: getattr(result, field.name) for field in fields(result)}
