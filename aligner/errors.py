"""Errors that a user can act on: each has a stable code, and a message that names the cause."""


class AlignerError(Exception):
    code = "error"


class InputError(AlignerError, ValueError):
    code = "invalid_input"


class LimitError(InputError):
    code = "too_large"


class ModelUnavailableError(AlignerError):
    code = "model_unavailable"
