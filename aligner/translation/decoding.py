"""Sentences through a model, with second tries where its output is unsound."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple
from unicodedata import normalize

from aligner.runtime.progress import Progress
from aligner.text.languages.codes import base_language
from aligner.text.measures import text_length
from aligner.text.numbers.comparison import numbers_disagree
from aligner.text.sentences.splitting import join_sentences
from aligner.translation.chinese import tidy_chinese
from aligner.translation.glossary import capitalised
from aligner.translation.layout import split_to_fit
from aligner.translation.models.engine import Search, Translator
from aligner.translation.protection.forcing import Decoded
from aligner.translation.protection.guards import FEW_WORDS, vet
from aligner.translation.protection.masking import PLACEHOLDER, has_words, mask
from aligner.translation.protection.spans import Protected, Span, plain

# Models saw few longer sentences in training, and drop clauses from them.
_LONGEST_INPUT_TOKENS = 100
_SECOND_TRY = "translating again"


class _Output(NamedTuple):
    text: str
    is_translated: bool


@dataclass(frozen=True)
class Decoding:
    engine: Translator
    prompt: str
    target: str
    search: Search
    progress: Progress

    def translate_sentences(self, sentences: list[Protected]) -> dict[Protected, Decoded]:
        can_read = cache(self.engine.tokenizer.can_read)
        done = self._translate_masked(sentences, can_read, "translating")
        # A changed number reads well and misleads. Behind a placeholder, it cannot change.
        if wrong := [
            each for each in done if numbers_disagree(_terms_apart(each), _terms_apart(done[each].text))
        ]:
            done |= self._translate_masked(
                wrong, lambda word: can_read(word) and not any(map(str.isdigit, word)), _SECOND_TRY
            )
        return done

    def _translate_masked(
        self, sentences: list[Protected], can_read: Callable[[str], bool], stage: str
    ) -> dict[Protected, Decoded]:
        masks = {sentence: mask(sentence, can_read) for sentence in sentences}
        pieces = {masked.text: split_to_fit(masked.text, self._fits) for masked in masks.values()}
        done = self._decode([piece for each in pieces.values() for piece in each], stage)

        translations = {}
        for sentence, masked in masks.items():
            parts = [part for piece in pieces[masked.text] for part in done[piece]]
            joined = join_sentences(part.text for part in parts)
            if masked.text[:1].isupper() and _lacks_capital(joined[:1], can_read):
                joined = capitalised(joined)
            if base_language(self.target) == "zh":
                joined = tidy_chinese(joined, self.target)
            if masked.is_only_terms or any(part.is_translated for part in parts):
                has_failed = any(has_words(part.text) and not part.is_translated for part in parts)
                translations[sentence] = Decoded(masked.restore(joined), has_failed)
            else:
                translations[sentence] = Decoded(sentence, has_failed=True)
        return translations

    def _fits(self, text: str) -> bool:
        return len(self.engine.tokenizer.tokenize(text)) <= _LONGEST_INPUT_TOKENS

    def _decode(self, pieces: list[str], stage: str) -> dict[str, list[_Output]]:
        """A piece whose output is unsound is translated in smaller parts, or in the end stays as it is."""
        done = {piece: [_Output(piece, is_translated=False)] for piece in pieces}
        wanted = list(filter(has_words, done))
        retries: dict[str, list[str]] = {}
        for count, output in enumerate(self.engine.translate(wanted, self.prompt, self.search), 1):
            if sound := vet(output.source, output.text, is_complete=output.is_complete):
                done[output.source] = [_Output(sound, is_translated=True)]
            elif len(smaller := _cut_up(output.source)) > 1:
                retries[output.source] = smaller
            self.progress(stage, count, len(wanted))
        if retries:
            again = self._decode([piece for each in retries.values() for piece in each], _SECOND_TRY)
            for piece, smaller in retries.items():
                done[piece] = [part for each in smaller for part in again[each]]
        return done


def _lacks_capital(letter: str, can_read: Callable[[str], bool]) -> bool:
    """Whether the model knows the letter's capital only without its accent, as T5 knows O and not Ö."""
    capital = letter.upper()
    return letter.islower() and not can_read(capital) and can_read(normalize("NFD", capital)[0])


def _terms_apart(text: Protected) -> str:
    """So that a number and the term beside it, such as 3 and 千克, are not read as one number."""
    return plain(f"|{part.raw}|" if isinstance(part, Span) and part.is_term else part for part in text)


def _cut_up(piece: str) -> list[str]:
    if PLACEHOLDER.search(piece):
        return [part.strip() for part in PLACEHOLDER.split(piece) if part.strip()]
    return split_to_fit(piece, lambda part: len(part) < len(piece) or text_length(part) <= FEW_WORDS)
