"""Settings of the service, read from ALIGNER_* variables when it starts."""

from typing import Annotated, Any

from pydantic import BeforeValidator, NonNegativeInt, PositiveInt, SecretStr, ValidationError
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict
from starlette.requests import HTTPConnection

from aligner.errors import InputError


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class ServiceSettings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ALIGNER_", env_ignore_empty=True, frozen=True)

    api_keys: Annotated[tuple[SecretStr, ...], NoDecode, BeforeValidator(_split)] = ()
    allow_no_key: bool = False  # serve other machines too, with no key
    allowed_hosts: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)] = ()

    max_request_bytes: PositiveInt = 10_000_000
    max_upload_bytes: PositiveInt = 2_000_000_000
    max_sentences: PositiveInt = 10_000
    max_sentence_characters: PositiveInt = 50_000
    queue_depth: NonNegativeInt = 8  # requests that may wait, for each one that may run


def read_settings() -> ServiceSettings:
    try:
        return ServiceSettings()
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(f"ALIGNER_{str(problem['loc'][0]).upper()}: {problem['msg']}") from None


def settings_of(request: HTTPConnection) -> ServiceSettings:
    settings: ServiceSettings = request.app.state.settings
    return settings
