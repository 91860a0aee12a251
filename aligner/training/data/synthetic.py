"""Pairs made by a model from text in one language."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from aligner.errors import InputError
from aligner.pair import Pair
from aligner.runtime.checkpoints import Checkpoints
from aligner.runtime.paths import STANDARD_STREAM
from aligner.runtime.progress import Progress
from aligner.text.languages.codes import base_language, canonical
from aligner.text.languages.detection import detect
from aligner.text.languages.resolving import resolve
from aligner.text.sentences.splitting import split_sentences
from aligner.translation.models.catalog import Model
from aligner.translation.models.conversion import converted_folder
from aligner.translation.models.registry import choose
from aligner.translation.translate import translate_with

Text = str | Sequence[str]  # running text, or its sentences

_SHARD_SIZE = 500


def distinct_sentences(text: Text, lang: str | None, what: str = "text") -> list[str]:
    if isinstance(text, str):
        text = [each.text for each in split_sentences(text, resolve(lang, text).canonical)]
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
        """The pairs that the model could make. They stay on disk until the block ends without an error."""
        recipe = converted_folder(self.model), self.source, self.target
        checkpoints = Checkpoints(list[Pair], STANDARD_STREAM, recipe, self.sentences)
        shards = (
            self.sentences[start : start + _SHARD_SIZE]
            for start in range(0, len(self.sentences), _SHARD_SIZE)
        )
        pairs: list[Pair] = []
        done = 0
        for shard, translated, _ in checkpoints.map(self._translate, shards):
            pairs += translated
            progress(f"translating with {self.model.name}", done := done + len(shard), len(self.sentences))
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
