"""What a memory knows of a text: the stretches that it holds exactly, and what is like the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from aligner.memory.lookup import Lookup, Match
from aligner.text.sentences.splitting import Sentence, join_sentences, split_sentences

# Of a segment inside a line. A whole line, or a whole text, may have any number.
_MOST_SENTENCES = 8
_TEXTS_TO_RECOGNISE = 20


@dataclass
class Recall:
    """Cuts texts into segments, and keeps the exact matches that it finds."""

    lookup: Lookup
    lang: str
    exact: dict[str, Match] = field(default_factory=dict)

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
        if text not in self.exact and (matches := self.lookup.exact(text)):
            self.exact[text] = matches[0]
        return text in self.exact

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
        sentences, first = split_sentences(text, self.lang), 0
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
    sample = list(islice(filter(str.strip, texts), _TEXTS_TO_RECOGNISE))
    found = [
        lang
        for lang in {part.source for part in lookup.parts}
        if 2 * sum(bool(lookup.from_language(lang).exact(text)) for text in sample) > len(sample)
    ]
    return found[0] if len(found) == 1 else None
