"""Which sentences translate which."""

from typing import NamedTuple


class Link(NamedTuple):
    """Sentence numbers, counted from 0. One side is empty for an untranslated sentence."""

    source_ids: tuple[int, ...]
    target_ids: tuple[int, ...]


def alone(index: int, column: int) -> Link:
    """An untranslated sentence of the source (column 0) or of the target (1)."""
    return Link((), (index,)) if column else Link((index,), ())
