"""What a translation returns."""

from dataclasses import dataclass
from typing import Literal

from aligner.memory.lookup import Match
from aligner.translation.glossary import Term

Origin = Literal["memory", "near_match", "model", "untranslated"]


@dataclass(frozen=True, slots=True)
class Segment:
    index: int  # of the text that it is part of
    source: str
    translation: str
    origin: Origin
    matches: list[Match]
    missing_terms: list[Term]


@dataclass(frozen=True, slots=True)
class Translation:
    translation: str | list[str]
    source_lang: str
    target_lang: str
    model: str | None  # None where only a memory has these languages
    untranslated: tuple[str, ...] = ()  # sentences that stand wholly or partly in the source language
    segments: tuple[Segment, ...] = ()
    warning: str | None = None  # why no model could translate what the memory lacks
    via: str | None = None  # the language that the text went through, where no model has the pair

    @property
    def warnings(self) -> list[str]:
        return [self.warning] if self.warning else []
