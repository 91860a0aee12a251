"""What all routes share in the OpenAPI schema: the keys, the guards' replies, and their forms."""

from contextlib import suppress
from typing import Any

from fastapi import FastAPI

from aligner.errors import AlignerError

from .errors import LIBRETRANSLATE_STATUSES
from .guards.paths import is_libretranslate, is_public
from .routes.schemas import Error, LibreTranslateError
from .routes.translation import TRANSLATE_EXAMPLES, example_at_hand

_KEYS = {
    "Bearer": {
        "type": "http",
        "scheme": "bearer",
        "description": "A key from ALIGNER_API_KEYS, if any is set",
    },
    "Header": {"type": "apiKey", "in": "header", "name": "X-API-Key", "description": "The same key"},
}
_FORMS = ("multipart/form-data", "application/x-www-form-urlencoded")
_ON_EVERY_ROUTE = {
    403: "No key is set, and the request is from another machine or another site's page",
    413: "A limit is passed; the message names it",
}
_ON_PRIVATE_ROUTES = {
    401: "The API key is missing or wrong",
    422: "A bad request; the message names the cause",
}
_ON_WORK = {
    400: "The body cannot be parsed",
    429: "The queue is full; Retry-After gives the seconds to wait",
    503: "A model cannot be had; the message says what to do",
}


def describe_common_replies(app: FastAPI) -> None:
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        schema = app.openapi_schema or _completed(generate())
        # Models come and go while the server runs.
        body = schema["paths"]["/translate"]["post"]["requestBody"]["content"]["application/json"]
        with suppress(AlignerError):  # damaged promotions must not take the documentation down
            body["examples"] = example_at_hand() | TRANSLATE_EXAMPLES
        return schema

    app.openapi = openapi  # type: ignore[method-assign]  # FastAPI's documented way


def _completed(schema: dict[str, Any]) -> dict[str, Any]:
    models = schema["components"]["schemas"]
    for name in ("HTTPValidationError", "ValidationError"):  # FastAPI's own error, which is never sent
        models.pop(name, None)
    models |= {model.__name__: model.model_json_schema() for model in (Error, LibreTranslateError)}
    schema["components"]["securitySchemes"] = _KEYS
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            _complete(path, method, operation)
            for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
                name = body["schema"].get("$ref", "").rpartition("/")[2]
                if media_type in _FORMS:
                    _prepare_form(models.get(name, body["schema"]))
    return schema


def _prepare_form(form: dict[str, Any]) -> None:
    """Swagger UI sends "string" for a field with no example, and has pickers only for `format: binary`."""
    for name, field in form["properties"].items():
        item = field.get("items", field)
        if "contentMediaType" in item:
            item["format"] = "binary"
        if name not in form.get("required", ()) and "default" not in field:
            field.setdefault("examples", [""])


def _complete(path: str, method: str, operation: dict[str, Any]) -> None:
    errors = _ON_EVERY_ROUTE | (_ON_WORK if method != "get" else {})
    if not is_public(path):
        errors |= _ON_PRIVATE_ROUTES
        operation["security"] = [*({name: []} for name in _KEYS), {}]
    model, statuses = (
        (LibreTranslateError, LIBRETRANSLATE_STATUSES) if is_libretranslate(path) else (Error, {})
    )
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{model.__name__}"}}}
    replies = {
        str(statuses.get(status, status)): {"description": meaning, "content": content}
        for status, meaning in errors.items()
    }
    operation["responses"].pop("422", None)
    operation["responses"] = dict(sorted((replies | operation["responses"]).items()))
