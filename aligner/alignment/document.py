"""A caller's text or list, as sentences."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from aligner.errors import InputError
from aligner.text.languages.resolving import Language, resolve
from aligner.text.sentences.splitting import join_sentences, split_sentences

Text = str | Sequence[str]


@dataclass(frozen=True)
class Document:
    language: Language
    sentences: list[str]
    starts_paragraph: list[bool]
    offsets: list[tuple[int, int]] | None = None
    translations: Sequence[str] = ()

    @classmethod
    def of(
        cls, name: str, text: Text, lang: str | None = None, translations: Sequence[str] | None = None
    ) -> Self:
        """A string is split into sentences. A list is taken as it is, with blanks as paragraph marks."""
        texts = [text] if isinstance(text, str) else list(text)
        if not all(isinstance(each, str) for each in texts):
            raise InputError(f"{name} must be a text or a list of sentences")
        if translations is not None and (
            isinstance(text, str) or isinstance(translations, str) or len(translations) != len(texts)
        ):
            raise InputError(
                f"{name}_translation needs {name} as a list, and one translation for each of its sentences"
            )
        language = resolve(lang, texts)
        if not isinstance(text, str):
            after_blank = [not previous.strip() for previous in ["", *texts][: len(texts)]]
            return cls(language, texts, after_blank, None, translations or ())
        found = split_sentences(text, language.canonical)
        sentences, opens = [each.text for each in found], [each.starts_paragraph for each in found]
        return cls(language, sentences, opens, [(each.start, each.end) for each in found])

    @property
    def filled(self) -> dict[int, str]:
        """The non-blank sentences, stripped, by id."""
        return {index: text for index, sentence in enumerate(self.sentences) if (text := sentence.strip())}

    def text(self, ids: Iterable[int]) -> str:
        return join_sentences(self.sentences[index] for index in ids)

    def translation(self, ids: Iterable[int]) -> str | None:
        return join_sentences(self.translations[index] for index in ids) if self.translations else None
