"""How long work reports on itself."""

from collections.abc import Callable

# Called with the stage's name, the units done, and their total where it is known.
Progress = Callable[[str, int, int | None], None]


def silent(stage: str, done: int, total: int | None) -> None:
    """The default: report to nobody."""
