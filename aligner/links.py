"""Which sentences translate which."""

from typing import NamedTuple


class Link(NamedTuple):
    """Sentence numbers, counted from 0. One side is empty for an untranslated sentence."""

    source_ids: tuple[int, ...]
    target_ids: tuple[int, ...]
