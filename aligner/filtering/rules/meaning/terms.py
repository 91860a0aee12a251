"""Whether a target renders a glossary's terms as the glossary says."""

from collections import defaultdict
from collections.abc import Iterable

from aligner.filtering.evidence import Marks
from aligner.memory.words import words
from aligner.translation.glossary import Glossary

_SHORTEST_STEM, _LONGEST_ENDING = 4, 2


class RequiredTerms:
    """A term that is listed twice may have either translation."""

    def __init__(self, terms: Iterable[tuple[str, str]]) -> None:
        terms = list(terms)
        self._glossary = Glossary(terms)
        self._translations: defaultdict[tuple[str, ...], list[list[str]]] = defaultdict(list)
        for source, target in terms:
            self._translations[tuple(words(source))].append(words(target))

    def missing(self, source: str, target: str) -> Marks | None:
        uses = self._glossary.uses(source)
        written = "".join(words(target)) if uses else ""
        spans = [
            (use.start, use.end)
            for use in uses
            if not any(_holds(written, each) for each in self._translations[tuple(words(use.term.source))])
        ]
        return (spans, []) if spans else None


def _holds(written: str, term: list[str]) -> bool:
    """Its words may be inflected, or be part of a compound. Chinese characters must stand together."""
    if all(len(word) == 1 for word in term):
        return "".join(term) in written
    return all(word[: max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM)] in written for word in term)
