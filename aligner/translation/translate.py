"""Translation, sentence by sentence."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from aligner.errors import InputError
from aligner.progress import Progress, silent
from aligner.text.languages import base_language, canonical
from aligner.text.measures import text_length
from aligner.text.numbers import numbers_disagree
from aligner.text.sentences import join_sentences, split_sentences
from aligner.translation.catalog import Model
from aligner.translation.chinese import tidy_chinese
from aligner.translation.conversion import converted_folder
from aligner.translation.engine import Engine, load
from aligner.translation.guards import FEW_WORDS, vet
from aligner.translation.layout import lay_out, split_to_fit
from aligner.translation.masking import PLACEHOLDER, has_words, mask
from aligner.translation.registry import all_models, choose, default_names, models_for

DEFAULT_BEAM_SIZE, MAX_BEAM_SIZE = 4, 16

# Models saw few longer sentences in training, and drop clauses from them.
_LONGEST_INPUT_TOKENS = 100
_SECOND_TRY = "translating again"


@dataclass(frozen=True, slots=True)
class Translation:
    translation: str | list[str]
    source_lang: str
    target_lang: str
    model: str
    untranslated: tuple[str, ...] = ()  # sentences that the model failed on, wholly or in part


@dataclass(frozen=True, slots=True)
class ModelInfo:
    name: str
    pairs: list[tuple[str, str]]
    licence: str
    converted: bool
    base: str | None  # what a fine-tuned model was trained from
    default_for: list[tuple[str, str]]


def list_models() -> list[ModelInfo]:
    defaults = default_names()
    return [
        ModelInfo(
            model.name,
            model.pairs,
            model.licence,
            converted=converted_folder(model).is_dir(),
            base=model.repository if model.folder else None,
            default_for=[pair for pair in model.pairs if defaults.get(pair) == model.name],
        )
        for model in all_models().values()
    ]


def translate(
    text: str | list[str],
    *,
    target_lang: str,
    source_lang: str | None = None,
    model: str | None = None,
    beam_size: int = DEFAULT_BEAM_SIZE,
    progress: Progress = silent,
) -> Translation:
    """Translate a text, or each text of a list. `model` is a name from `list_models`."""
    if not 1 <= beam_size <= MAX_BEAM_SIZE:
        raise InputError(f"beam_size must be from 1 to {MAX_BEAM_SIZE}, not {beam_size}")
    target = canonical(target_lang)
    chosen, source = choose([text] if isinstance(text, str) else text, source_lang, target, model)
    return translate_with(chosen, text, source, target, beam_size, progress)


def translate_with(
    chosen: Model,
    text: str | list[str],
    source: str,
    target: str,
    beam_size: int = DEFAULT_BEAM_SIZE,
    progress: Progress = silent,
) -> Translation:
    """With a model that need not be installed, between canonical languages."""
    texts = [text] if isinstance(text, str) else text
    sentences = [split_sentences(each, source) for each in texts]
    translations = {sentence.text: sentence.text for each in sentences for sentence in each}
    untranslated: list[str] = []
    if wanted := [sentence for sentence in translations if any(map(str.isalpha, sentence))]:
        others = [other.name for other in models_for(source, target) if other.name != chosen.name]
        run = _Run(load(chosen, progress, others), chosen.targets[target], target, beam_size, progress)
        found, untranslated = run.translate_sentences(wanted)
        translations |= found

    outputs = [lay_out(*each, translations) for each in zip(texts, sentences, strict=True)]
    shaped = outputs[0] if isinstance(text, str) else outputs
    return Translation(shaped, source, target, chosen.name, tuple(untranslated))


class _Part(NamedTuple):
    text: str
    is_translated: bool


@dataclass(frozen=True)
class _Run:
    engine: Engine
    prompt: str
    target: str
    beam_size: int
    progress: Progress

    def translate_sentences(self, sentences: list[str]) -> tuple[dict[str, str], list[str]]:
        """Each sentence's translation, and the sentences in which some of the source had to stay."""
        can_read = cache(self.engine.tokenizer.can_read)
        translations, untranslated = self._translate_masked(sentences, can_read, "translating")
        # A changed number reads well and misleads. Behind a placeholder, it cannot change.
        if wrong := [
            sentence for sentence in sentences if numbers_disagree(sentence, translations[sentence])
        ]:
            again, failed = self._translate_masked(
                wrong, lambda word: can_read(word) and not any(map(str.isdigit, word)), _SECOND_TRY
            )
            translations |= again
            untranslated = [sentence for sentence in untranslated if sentence not in again] + failed
        return translations, untranslated

    def _translate_masked(
        self, sentences: list[str], can_read: Callable[[str], bool], stage: str
    ) -> tuple[dict[str, str], list[str]]:
        masks = {sentence: mask(sentence, can_read) for sentence in sentences}
        pieces = {masked.text: split_to_fit(masked.text, self._fits) for masked in masks.values()}
        done = self._decode([piece for each in pieces.values() for piece in each], stage)

        translations, untranslated = {}, []
        for sentence, masked in masks.items():
            parts = [part for piece in pieces[masked.text] for part in done[piece]]
            joined = join_sentences(part.text for part in parts)
            if base_language(self.target) == "zh":
                joined = tidy_chinese(joined, self.target)
            is_translated = any(part.is_translated for part in parts)
            translations[sentence] = masked.restore(joined) if is_translated else sentence
            if not is_translated or any(has_words(part.text) and not part.is_translated for part in parts):
                untranslated.append(sentence)
        return translations, untranslated

    def _fits(self, text: str) -> bool:
        return len(self.engine.tokenizer.tokenize(text)) <= _LONGEST_INPUT_TOKENS

    def _decode(self, pieces: list[str], stage: str) -> dict[str, list[_Part]]:
        """A piece whose output is unsound is translated in smaller parts, or in the end stays as it is."""
        done = {piece: [_Part(piece, is_translated=False)] for piece in pieces}
        wanted = list(filter(has_words, done))
        retries: dict[str, list[str]] = {}
        for count, output in enumerate(self.engine.translate(wanted, self.prompt, self.beam_size), 1):
            if sound := vet(output.source, output.text, is_complete=output.is_complete):
                done[output.source] = [_Part(sound, is_translated=True)]
            elif len(smaller := _cut_up(output.source)) > 1:
                retries[output.source] = smaller
            self.progress(stage, count, len(wanted))
        if retries:
            again = self._decode([piece for each in retries.values() for piece in each], _SECOND_TRY)
            for piece, smaller in retries.items():
                done[piece] = [part for each in smaller for part in again[each]]
        return done


def _cut_up(piece: str) -> list[str]:
    if PLACEHOLDER.search(piece):
        return [part.strip() for part in PLACEHOLDER.split(piece) if part.strip()]
    return split_to_fit(piece, lambda part: len(part) < len(piece) or text_length(part) <= FEW_WORDS)
