"""Errors that a user can act on: each has a stable code, and a message that names the cause."""

import re
from collections.abc import Sequence

# The command's options that the library's messages name. A user's own `--word` in a message is left alone.
_OPTION = re.compile(
    r"(?<![^ (])--(columns|encoding|include-rejected|lines|overwrite|source-lang|target-lang)(?![^ ),.;])"
)


class AlignerError(Exception):
    code = "error"

    def __init__(self, *args: object, fields: Sequence[str] = ()) -> None:
        """`fields` are the options that are in doubt, for a message that does not name them as `--option`."""
        super().__init__(*args)
        self.fields = list(fields)


class InputError(AlignerError, ValueError):
    code = "invalid_input"


class LimitError(InputError):
    code = "too_large"


class NotFoundError(InputError):
    code = "not_found"


class ConflictError(InputError):
    """What was asked for exists, but its present state does not allow this."""

    code = "conflict"


class QueueFullError(AlignerError):
    code = "too_many_requests"

    def __init__(self, message: str, retry_seconds: int = 30) -> None:
        super().__init__(message)
        self.retry_seconds = retry_seconds


class ModelUnavailableError(AlignerError):
    code = "model_unavailable"


def naming_fields(message: str) -> str:
    """A message for a caller with no command line: `--source-lang` becomes the field `source_lang`."""
    return _OPTION.sub(lambda option: f"`{_field(option[1])}`", message)


def fields_named(message: str) -> list[str]:
    """The fields with which a message says that its fault can be mended."""
    return list(dict.fromkeys(map(_field, _OPTION.findall(message))))


def _field(option: str) -> str:
    return option.replace("-", "_")
