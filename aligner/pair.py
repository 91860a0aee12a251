"""A sentence and its supposed translation."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    target: str
    id: str | int | None = None
    source_translation: str | None = None  # the source, put into the target's language
    target_translation: str | None = None  # the target, put into the source's language
