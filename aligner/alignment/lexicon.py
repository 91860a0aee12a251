"""A bilingual list of terms, from the words and phrases that match each other in aligned pairs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import regex

from aligner.alignment.methods import learned_method
from aligner.alignment.terms.function_words import FunctionWords
from aligner.alignment.terms.phrases import Phrase, Side, phrases
from aligner.alignment.terms.ranking import Entry, Tally
from aligner.alignment.terms.units import units_of
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.formats.record import peek
from aligner.pair import Pair, PairLike, UsablePairs, as_pairs, sides_of
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.resolving import resolve, swap_warning

_PAIRS_AT_ONCE = 512
_LANGUAGE_SAMPLE = 200
_MAX_CHARACTERS = 5000  # a longer side is no sentence, and its table of matches would be huge
_SINGLE_CHARACTER = regex.compile(r"[\p{Han}\p{Hiragana}]")


@dataclass(frozen=True)
class Lexicon:
    source_lang: str
    target_lang: str
    entries: list[Entry]
    rejected: int  # pairs that were left out because they are marked as rejected
    warnings: list[str]


def lexicon(
    pairs: Iterable[PairLike],
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    min_count: int = 1,
    single_characters: bool = False,
    include_rejected: bool = False,
    encoder: str | None = None,
    progress: Progress = silent,
) -> Lexicon:
    """The likeliest terms first. Those that differ in case count as one, under their usual spelling."""
    whole = load_encoder(encoder)
    reader = method.encoder if (method := learned_method(encoder_name=encoder)) else whole
    usable = UsablePairs(include_rejected)
    sample, given = peek(filter(usable.admits, as_pairs(pairs)), _LANGUAGE_SAMPLE)
    languages = list(map(resolve, (source_lang, target_lang), sides_of(sample)))
    swapped = swap_warning(sides_of(sample), source_lang, target_lang)
    langs = [language.canonical for language in languages]
    function_words, tally = [FunctionWords(whole, lang) for lang in langs], Tally(langs, whole)
    wanted, done = filter(_are_sentences, given), 0
    while batch := list(islice(wanted, _PAIRS_AT_ONCE)):
        with EmbeddingStore(reader) as store:
            sides = [
                _sides(*each, store) for each in zip(sides_of(batch), langs, function_words, strict=True)
            ]
        for source, target in zip(*sides, strict=True):
            tally.add([each for each in phrases(source, target) if _is_wanted(each, single_characters)])
        progress("Pairs", done := done + len(batch), None)
    warnings = [swapped] if swapped else []
    return Lexicon(languages[0].code, languages[1].code, tally.ranked(min_count), usable.rejected, warnings)


def _are_sentences(pair: Pair) -> bool:
    return max(len(pair.source), len(pair.target)) <= _MAX_CHARACTERS


def _sides(
    texts: Sequence[str], lang: str, function_words: FunctionWords, store: EmbeddingStore
) -> list[Side]:
    store.add(texts)
    sentences = [units_of(text, lang, store) for text in texts]
    function_words.learn([each.words() for each in sentences])
    return [Side(each, function_words) for each in sentences]


def _is_wanted(phrase: Phrase, single_characters: bool) -> bool:
    """What both sides spell alike is a name or a piece of code, and needs no translating."""
    is_short = any(map(_SINGLE_CHARACTER.fullmatch, (phrase.source, phrase.target)))
    return phrase.source != phrase.target and (single_characters or not is_short)
