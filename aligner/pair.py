"""A sentence and its supposed translation."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    target: str
    id: str | int | None = None
    source_translation: str | None = None  # the source, put into the target's language
    target_translation: str | None = None  # the target, put into the source's language
    # An earlier verdict, of the filter or of a review. It is about the pair, and no part of it.
    accepted: bool | None = field(default=None, compare=False, repr=False, kw_only=True)

    @property
    def is_rejected(self) -> bool:
        return self.accepted is False

    @property
    def has_translation(self) -> bool:
        return any(text and text.strip() for text in (self.source_translation, self.target_translation))
