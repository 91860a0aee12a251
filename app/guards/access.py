"""Who may call: whoever has a key or, where none is set, this machine's user."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from aligner.runtime.settings import NEEDS_KEY, as_ip_address, is_beyond_loopback

from ..errors import refusal
from .keys import check_key
from .paths import is_libretranslate, is_public, path_of


def with_access_control(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        answer = app
        if scope["type"] == "http":
            try:
                _check(Request(scope))
            except HTTPException as error:
                answer = refusal(Request(scope), error)
        await answer(scope, receive, send)

    return guarded


def _check(request: Request) -> None:
    settings, path = request.app.state.settings, path_of(request)
    if settings.api_keys:
        # LibreTranslate's clients may send the key in the body, so those routes check it themselves.
        if not (is_public(path) or is_libretranslate(path)):
            check_key(request)
        return
    # An application is not told where its server listens, but it sees both ends of each connection.
    ends = filter(None, (request.scope.get("server"), request.client))
    if not settings.allow_no_key and any(is_beyond_loopback(host) for host, _ in ends):
        raise HTTPException(403, NEEDS_KEY)
    if not _is_own_host(request):
        raise HTTPException(
            403, "This host name is unknown here: add it to ALIGNER_ALLOWED_HOSTS, or set ALIGNER_API_KEYS"
        )
    if not is_public(path) and _is_from_another_site(request):
        raise HTTPException(403, "Other sites' pages may not call a server that has no API key")


def _is_own_host(request: Request) -> bool:
    """A site can point its own name at this machine, and its pages would then pass for ours."""
    given = request.headers.get("host", "localhost").lower()
    host = given[1:].partition("]")[0] if given.startswith("[") else given.partition(":")[0]
    own = ("localhost", *request.app.state.settings.allowed_hosts, *(request.scope.get("server") or ())[:1])
    return bool(as_ip_address(host)) or host.endswith(".localhost") or host in map(str.lower, own)


def _is_from_another_site(request: Request) -> bool:
    """Browsers set these headers, and no page can change them. Other clients send neither."""
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers.get("host")
