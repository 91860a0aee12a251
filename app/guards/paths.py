"""The paths that the guards and the error replies treat apart."""

from starlette.requests import HTTPConnection

DOCS, DOCS_ASSETS = "/docs", "/static-offline-docs"

_PUBLIC = frozenset({"/", DOCS, "/openapi.json", "/health", "/ready", "/examples", "/libretranslate/health"})


def path_of(request: HTTPConnection) -> str:
    """As the routes see it: without the prefix under which a proxy serves us."""
    path: str = request.scope["path"]
    return path.removeprefix(request.scope.get("root_path", ""))


def is_public(path: str) -> bool:
    """Holds nothing of any user's, and changes nothing."""
    return path in _PUBLIC or path.startswith(("/page/", "/examples/", f"{DOCS_ASSETS}/"))


def is_libretranslate(path: str) -> bool:
    return path.startswith("/libretranslate/")


def takes_uploads(path: str) -> bool:
    return path in ("/jobs", "/models/import") or (path.startswith("/memories/") and path.endswith("/files"))
