"""Settings of the service, read from ALIGNER_* variables when it starts."""

from typing import Annotated, Any

from pydantic import BeforeValidator, NonNegativeInt, PositiveInt, SecretStr
from pydantic_settings import NoDecode
from starlette.requests import HTTPConnection

from aligner.runtime.settings import Variables


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class ServiceSettings(Variables):
    api_keys: Annotated[tuple[SecretStr, ...], NoDecode, BeforeValidator(_split)] = ()
    allow_no_key: bool = False  # serve other machines too, with no key
    allowed_hosts: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)] = ()

    max_request_bytes: PositiveInt = 10_000_000
    max_upload_bytes: PositiveInt = 2_000_000_000
    max_sentences: PositiveInt = 10_000
    max_sentence_characters: PositiveInt = 50_000
    queue_depth: NonNegativeInt = 8  # requests that may wait, for each one that may run
    grace_seconds: PositiveInt = 5  # for open requests to finish, once the server is told to stop


def settings_of(request: HTTPConnection) -> ServiceSettings:
    settings: ServiceSettings = request.app.state.settings
    return settings
