"""What LibreTranslate's clients count on, beyond its routes."""

import re

from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from .paths import is_libretranslate, path_of


def for_libretranslate_clients(app: ASGIApp) -> ASGIApp:
    open_to_other_sites = CORSMiddleware(
        app,
        allow_origins=["*"],
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization", "X-API-Key"],
        expose_headers=["Content-Disposition", "Retry-After"],
    )

    async def adapted(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] == "http" and is_libretranslate(path_of(Request(scope))):
            # Mastodon adds /translate to an address that may end in a slash already.
            scope["path"] = re.sub("//+", "/", scope["path"])
            # With no key, any site that the user visits could read the memories through their translations.
            if scope["app"].state.settings.api_keys:
                answer = open_to_other_sites
        await answer(scope, receive, send)

    return adapted
