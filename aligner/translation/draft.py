"""A translation in the making: the texts' segments, which the memory and the model fill in."""

from dataclasses import dataclass, field

from aligner.memory.lookup import Match
from aligner.text.sentences.splitting import Sentence
from aligner.translation.glossary import Glossary, missing_terms
from aligner.translation.layout import lay_out
from aligner.translation.results import Origin, Segment, Translation
from aligner.translation.routes import Route, changes_script


@dataclass
class Draft:
    segments: list[list[Sentence]]  # of each text
    source: str
    target: str
    glossary: Glossary
    translations: dict[str, str] = field(default_factory=dict)
    origins: dict[str, Origin] = field(default_factory=dict)
    matches: dict[str, list[Match]] = field(default_factory=dict)
    failed: list[str] = field(default_factory=list)

    def distinct(self) -> list[str]:
        return list(dict.fromkeys(segment.text for each in self.segments for segment in each))

    def wanted(self) -> list[str]:
        """What has letters, and no translation yet."""
        return [text for text in self.distinct() if text not in self.origins and any(map(str.isalpha, text))]

    def put(self, text: str, translation: str, origin: Origin) -> None:
        self.translations[text], self.origins[text] = translation, origin

    @property
    def has_recalled(self) -> bool:
        """Whether the memory gave anything, be it only a fuzzy match."""
        return any(self.matches.values()) or not {"memory", "near_match"}.isdisjoint(self.origins.values())

    def result(self, given: str | list[str], route: Route | None, warning: str | None = None) -> Translation:
        translations = {text: self.translations.get(text, text) for text in self.distinct()}
        texts = [given] if isinstance(given, str) else given
        respaces = not changes_script(self.source, self.target)
        outputs = [lay_out(*each, translations, respaces) for each in zip(texts, self.segments, strict=True)]
        segments = tuple(
            self._segment(index, segment.text, translations[segment.text])
            for index, each in enumerate(self.segments)
            for segment in each
        )
        shaped = outputs[0] if isinstance(given, str) else outputs
        model, via = (route.name, route.via) if route else (None, None)
        return Translation(
            shaped, self.source, self.target, model, tuple(self.failed), segments, warning, via
        )

    def _segment(self, index: int, text: str, translation: str) -> Segment:
        origin, matches = self.origins.get(text, "untranslated"), self.matches.get(text, [])
        missing = missing_terms(text, self.glossary.uses(text), translation)
        return Segment(index, text, translation, origin, matches, missing)
