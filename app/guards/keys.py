"""API keys."""

from hashlib import sha256
from hmac import compare_digest

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection


def check_key(request: HTTPConnection, api_key: str | None = None) -> None:
    """Refuses the request if keys are set, and neither its headers nor `api_key` hold one of them."""
    keys = request.app.state.settings.api_keys
    if not keys:
        return
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    offers = (bearer if scheme.lower() == "bearer" else None, request.headers.get("x-api-key"), api_key)
    offered = [_digest(offer.strip()) for offer in offers if offer]
    if not any(compare_digest(offer, _digest(key.get_secret_value())) for offer in offered for key in keys):
        problem = "The API key is wrong" if offered else "This server needs an API key"
        raise HTTPException(
            401, f"{problem}; send it as Authorization: Bearer KEY", {"WWW-Authenticate": "Bearer"}
        )


def _digest(key: str) -> bytes:
    """Of one length for all keys, so that timing does not tell a key's length either."""
    return sha256(key.encode(errors="surrogatepass")).digest()
