"""Settings of the machine, read from ALIGNER_* variables."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, ModelWrapValidatorHandler, ValidationError, field_validator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from aligner.errors import AlignerError

DEFAULT_ENCODER = "sentence-transformers/LaBSE"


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
