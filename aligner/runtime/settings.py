"""Settings of the machine and of the service, read from ALIGNER_* variables."""

import os
import socket
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ModelWrapValidatorHandler,
    NonNegativeInt,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from aligner.errors import AlignerError, InputError

DEFAULT_ENCODER = "sentence-transformers/LaBSE"
NEEDS_KEY = (
    "Serving other machines needs a key: set ALIGNER_API_KEYS, "
    "or ALIGNER_ALLOW_NO_KEY=true if everyone who can reach the server may use it"
)


class Variables(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ALIGNER_", env_ignore_empty=True, frozen=True, validate_default=True
    )

    @model_validator(mode="wrap")
    @classmethod
    def _name_the_variable(cls, values: object, validate: ModelWrapValidatorHandler[Self]) -> Self:
        try:
            return validate(values)
        except ValidationError as error:
            problem = error.errors()[0]
            raise AlignerError(f"ALIGNER_{str(problem['loc'][0]).upper()}: {problem['msg']}") from None


class Settings(Variables):
    home: Path = Path("~/.local/share/bitext-aligner")
    cache: Path = Path("~/.cache/bitext-aligner")
    encoder: str = DEFAULT_ENCODER
    fitted: Path | None = None  # alignment weights from `aligner fit`, in place of the shipped ones
    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: int = Field(default=0, ge=0, description="0 uses every core that the process may use")
    batching_threads: int = Field(default=0, ge=0, description="Divide work as this many threads would")

    @field_validator("home", "cache")
    @classmethod
    def _expand(cls, path: Path) -> Path:
        return path.expanduser()


def current_settings() -> Settings:
    """Parsed again only when a variable has changed, since each request asks several times."""
    return _parsed(tuple(os.environ.get(f"ALIGNER_{name.upper()}") for name in Settings.model_fields))


@lru_cache(maxsize=1)
def _parsed(variables: tuple[str | None, ...]) -> Settings:
    return Settings()


def _split(value: Any) -> Any:
    return value.replace(",", " ").split() if isinstance(value, str) else value


class ServiceSettings(Variables):
    api_keys: Annotated[tuple[SecretStr, ...], NoDecode, BeforeValidator(_split)] = ()
    allow_no_key: bool = False  # serve other machines too, with no key
    allowed_hosts: Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)] = ()

    max_request_bytes: PositiveInt = 10_000_000
    max_upload_bytes: PositiveInt = 2_000_000_000
    max_unpacked_bytes: PositiveInt = 8_000_000_000  # of each uploaded file
    max_sentences: PositiveInt = 10_000
    max_sentence_characters: PositiveInt = 50_000
    queue_depth: NonNegativeInt = 8  # requests that may wait, for each one that may run
    grace_seconds: PositiveInt = 5  # for open requests to finish, once the server is told to stop

    worker: bool = True  # whether the server runs jobs itself
    ray_address: str | None = None  # of a cluster, on which jobs then filter, align and mine
    max_queued_jobs: PositiveInt = 100  # jobs that wait or run
    job_niceness: int = Field(default=10, ge=0, le=19)  # how far jobs yield to requests

    def check_address(self, host: str) -> None:
        """Refuses to listen where other machines could call without a key."""
        if not (self.api_keys or self.allow_no_key):
            addresses = socket.getaddrinfo(host or None, 0, flags=socket.AI_PASSIVE)
            if any(is_beyond_loopback(str(address[0])) for *_, address in addresses):
                raise InputError(NEEDS_KEY)


def is_beyond_loopback(host: str) -> bool:
    """Whether other machines can reach this IP address. A socket file's path is no IP address."""
    address = as_ip_address(host)
    return bool(address and not (getattr(address, "ipv4_mapped", None) or address).is_loopback)


def as_ip_address(host: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(host)
    except ValueError:
        return None
