"""What a memory knows of a text: the stretches that it holds exactly, or nearly enough to serve."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from aligner.memory.lookup import Lookup, Match
from aligner.text.sentences.splitting import Sentence, join_sentences
from aligner.translation.protection.placing import with_codes
from aligner.translation.protection.spans import without_codes
from aligner.translation.results import Origin

# Of a segment inside a line. A whole line, or a whole text, may have any number.
_MOST_SENTENCES = 8
_TEXTS_TO_RECOGNISE = 20


class Recalled(NamedTuple):
    translation: str
    origin: Origin
    match: Match


@dataclass
class Recall:
    """Cuts texts into segments, and keeps the translations that it finds."""

    lookup: Lookup
    source: str
    target: str
    split: Callable[[str], list[Sentence]]
    found: dict[str, Recalled | None] = field(default_factory=dict)

    def cut(self, text: str) -> list[Sentence]:
        """The longest stretch wins: the text, a line, several sentences, one. The rest comes as sentences."""
        if whole := self._whole(text, 0):
            return [whole]
        segments: list[Sentence] = []
        end = 0
        for line in self._known_lines(text):
            segments += [*self._by_sentences(text[end : line.start], end), line]
            end = line.end
        return [*segments, *self._by_sentences(text[end:], end)]

    def _knows(self, text: str) -> bool:
        if text not in self.found:
            self.found[text] = self._recalled(text)
        return self.found[text] is not None

    def _recalled(self, text: str) -> Recalled | None:
        """A memory holds no inline codes, so they are taken out, and put into its translation."""
        bare = without_codes(text)
        if matches := self.lookup.exact(bare):
            return Recalled(with_codes(text, matches[0].target), "memory", matches[0])
        near = self.lookup.near(bare, self.source, self.target)
        if not near or all(self.lookup.exact(sentence.text) for sentence in self.split(bare)):
            return None
        return Recalled(with_codes(text, near[1]), "near_match", near[0])

    def _whole(self, text: str, offset: int) -> Sentence | None:
        start, bare = offset + len(text) - len(text.lstrip()), text.strip()
        return Sentence(bare, start, start + len(bare), True) if self._knows(bare) else None

    def _known_lines(self, text: str) -> Iterator[Sentence]:
        offset = 0
        for line in text.splitlines(keepends=True):
            if line != text and (known := self._whole(line, offset)):
                yield known
            offset += len(line)

    def _by_sentences(self, text: str, offset: int) -> Iterator[Sentence]:
        sentences, first = self.split(text), 0
        while first < len(sentences):
            count, segment = self._longest(text, sentences[first : first + _MOST_SENTENCES])
            yield replace(segment, start=offset + segment.start, end=offset + segment.end)
            first += count

    def _longest(self, text: str, sentences: list[Sentence]) -> tuple[int, Sentence]:
        first = sentences[0]
        for count in range(len(sentences), 0, -1):
            end = sentences[count - 1].end
            forms = [text[first.start : end]]
            if not any(each.starts_paragraph for each in sentences[1:count]):
                forms.append(join_sentences(each.text for each in sentences[:count]))  # with no wrapping
            for form in filter(self._knows, dict.fromkeys(forms)):
                return count, replace(first, text=form, end=end)
        return 1, first


def recognised_language(lookup: Lookup, texts: Sequence[str]) -> str | None:
    """The one language in which the memory holds most of the texts. Detection fails on a word or two."""
    sample = list(islice(filter(str.strip, map(without_codes, texts)), _TEXTS_TO_RECOGNISE))
    found = [
        lang
        for lang in {part.source for part in lookup.parts}
        if 2 * sum(bool(lookup.from_language(lang).exact(text)) for text in sample) > len(sample)
    ]
    return found[0] if len(found) == 1 else None
