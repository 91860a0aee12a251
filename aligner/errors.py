"""Errors that a user can act on: each has a stable code, and a message that names the cause."""


class AlignerError(Exception):
    code = "error"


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
