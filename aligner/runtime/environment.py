"""Environment variables that a library reads, set without changing the caller's for good."""

import os
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def default_variable(name: str, value: str | None) -> Iterator[None]:
    """Set for the block only, and only if the caller has not set it."""
    if value is None or name in os.environ:
        yield
        return
    os.environ[name] = value
    try:
        yield
    finally:
        os.environ.pop(name, None)
