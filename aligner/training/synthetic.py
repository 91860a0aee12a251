"""Pairs made by a model from text in one language."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from aligner.checkpoints import Checkpoints
from aligner.errors import InputError
from aligner.formats.streams import STANDARD_STREAM
from aligner.pair import Pair
from aligner.progress import Progress
from aligner.text.detection import detect
from aligner.text.languages import base_language, canonical
from aligner.text.sentences import split_sentences
from aligner.translation.catalog import Model
from aligner.translation.conversion import converted_folder
from aligner.translation.registry import choose
from aligner.translation.translate import translate_with

Text = str | Sequence[str]  # running text, or its sentences

_SHARD_SIZE = 500


def distinct_sentences(text: Text, lang: str | None, what: str = "text") -> list[str]:
    if isinstance(text, str):
        text = [each.text for each in split_sentences(text, canonical(lang) if lang else detect([text]))]
    found = dict.fromkeys(" ".join(sentence.split()) for sentence in text if any(map(str.isalpha, sentence)))
    if not found:
        raise InputError(f"The {what} holds no sentence")
    return list(found)


@dataclass(frozen=True)
class Assignment:
    """Sentences, and the model that is to translate them."""

    sentences: list[str]
    model: Model
    source: str
    target: str

    @classmethod
    def of(cls, text: Text, source_lang: str | None, target_lang: str, model: str | None) -> "Assignment":
        sentences, target = distinct_sentences(text, source_lang), canonical(target_lang)
        if base_language(detect(sentences)) == base_language(target):
            raise InputError(f"The text reads as {target}, which is the language to translate it into")
        return cls(sentences, *choose(sentences, source_lang, target, model), target)

    @contextmanager
    def translated(self, progress: Progress) -> Iterator[list[Pair]]:
        """Without those that the model fails on. They are kept on disk until the block ends well."""
        settings = converted_folder(self.model), self.source, self.target
        checkpoints = Checkpoints(list[Pair], STANDARD_STREAM, settings, self.sentences)
        pairs: list[Pair] = []
        for start in range(0, len(self.sentences), _SHARD_SIZE):
            shard = self.sentences[start : start + _SHARD_SIZE]
            key = checkpoints.key(shard)
            if (done := checkpoints.load(key)) is None:
                done = self._translate(shard)
                checkpoints.save(key, done)
            pairs += done
            progress(f"translating with {self.model.name}", start + len(shard), len(self.sentences))
        if not pairs:
            raise InputError(f"{self.model.name} could translate none of the text")
        yield pairs
        checkpoints.remove()

    def _translate(self, sentences: list[str]) -> list[Pair]:
        result = translate_with(self.model, sentences, self.source, self.target)
        failed = set(result.untranslated)
        return [
            Pair(sentence, translation)
            for sentence, translation in zip(sentences, result.translation, strict=True)
            if failed.isdisjoint(part.text for part in split_sentences(sentence, self.source))
        ]
