"""Results as JSON."""

import json
from dataclasses import fields
from typing import Any

from fastapi.responses import JSONResponse


class Reply(JSONResponse):
    """Unlike FastAPI's own, it can send back text that was cut in the middle of a surrogate pair."""

    def render(self, content: Any) -> bytes:
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=_fields)
        return text.encode(errors="backslashreplace")


def _fields(result: Any) -> dict[str, Any]:
    return {field.name: getattr(result, field.name) for field in fields(result)}
