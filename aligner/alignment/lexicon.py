"""A bilingual word list, from the words that match each other in aligned pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np
import regex

from aligner.alignment.methods import learned_method
from aligner.arrays import Floats, normalized
from aligner.embedding.loading import load_encoder
from aligner.embedding.store import EmbeddingStore
from aligner.formats.record import peek
from aligner.pair import PairLike, UsablePairs, as_pairs, sides_of
from aligner.runtime.progress import Progress, silent
from aligner.text.languages.resolving import resolve, swap_warning
from aligner.text.words import word_spans

_PAIRS_AT_ONCE = 1024
_LANGUAGE_SAMPLE = 200
_MAX_CHARACTERS = 5000  # a longer side is no sentence, and its table of matches would be huge
_MIN_COSINE = 0.3
_SINGLE_CHARACTER = regex.compile(r"[\p{Han}\p{Hiragana}]")


class Entry(NamedTuple):
    source: str
    target: str
    occurrences: int


@dataclass(frozen=True)
class Lexicon:
    source_lang: str
    target_lang: str
    entries: list[Entry]
    rejected: int  # pairs that were left out because they are marked as rejected
    warnings: list[str]


class _Units(NamedTuple):
    """Words, or tokens where the script does not show its words."""

    text: str
    spans: list[tuple[int, int, bool]]
    vectors: Floats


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
    """The most frequent first. Words that differ in case count as one, under their usual spelling."""
    reader = method.encoder if (method := learned_method(encoder_name=encoder)) else load_encoder(encoder)
    usable = UsablePairs(include_rejected)
    sample, given = peek(filter(usable.admits, as_pairs(pairs)), _LANGUAGE_SAMPLE)
    languages = list(map(resolve, (source_lang, target_lang), sides_of(sample)))
    swapped = swap_warning(sides_of(sample), source_lang, target_lang)
    langs = languages[0].canonical, languages[1].canonical
    spellings: defaultdict[tuple[str, str], Counter[tuple[str, str]]] = defaultdict(Counter)
    wanted, done = filter(_are_sentences, ((pair.source, pair.target) for pair in given)), 0
    while batch := list(islice(wanted, _PAIRS_AT_ONCE)):
        with EmbeddingStore(reader) as store:
            store.add(text for pair in batch for text in pair)
            for source, target in batch:
                for words in _matches(_units(source, langs[0], store), _units(target, langs[1], store)):
                    if single_characters or not any(map(_SINGLE_CHARACTER.fullmatch, words)):
                        spellings[words[0].casefold(), words[1].casefold()][words] += 1
        progress("Pairs", done := done + len(batch), None)
    entries = (
        Entry(*max(seen, key=lambda words: (seen[words], words)), seen.total()) for seen in spellings.values()
    )
    frequent = (entry for entry in entries if entry.occurrences >= min_count)
    ranked = sorted(frequent, key=lambda entry: (-entry.occurrences, entry))
    return Lexicon(
        languages[0].code, languages[1].code, ranked, usable.rejected, [swapped] if swapped else []
    )


def _are_sentences(texts: tuple[str, str]) -> bool:
    return max(map(len, texts)) <= _MAX_CHARACTERS


def _units(text: str, lang: str, store: EmbeddingStore) -> _Units:
    offsets = np.array(store.encoder.tokenize([text])[0].offsets, int).reshape(-1, 2)
    spans: list[tuple[int, int, bool]] = []
    for start, end, is_word in word_spans(text, lang):
        pieces = offsets[(offsets[:, 0] < end) & (offsets[:, 1] > start)].clip(start, end).tolist()
        spans += [(start, end, True)] if is_word else [(first, last, False) for first, last in pieces]
    bounds = np.array(spans, np.int64).reshape(-1, 3)
    holds = (offsets[:, 0] < bounds[:, 1:2]) & (offsets[:, 1] > bounds[:, :1])
    tokens: Floats = store[text].tokens - store.encoder.token_mean
    # The sentence's own mean is its language and topic, unless the sentence is only a word or two.
    tokens = normalized(tokens - tokens.sum(axis=0) / (len(tokens) + 4))
    return _Units(text, spans, normalized(holds.astype(np.float32) @ tokens))


def _matches(source: _Units, target: _Units) -> Iterator[tuple[str, str]]:
    """Words that are each other's closest."""
    if not (source.spans and target.spans):
        return
    cosines = source.vectors @ target.vectors.T
    forward, backward = cosines.argmax(axis=1), cosines.argmax(axis=0)
    source_words, target_words = _words(source, cosines), _words(target, cosines.T)
    yield from (
        (source_words[row], target_words[column])
        for row, column in enumerate(forward)
        if backward[column] == row and cosines[row, column] >= _MIN_COSINE
    )


def _words(units: _Units, cosines: Floats) -> list[str]:
    """Each unit's word. Adjacent tokens that are closest to the same thing make one word."""
    closest, is_close = cosines.argmax(axis=1), cosines.max(axis=1) >= _MIN_COSINE
    words = []
    for _, group in groupby(
        range(len(closest)),
        lambda unit: closest[unit] if is_close[unit] and not units.spans[unit][2] else -1 - unit,
    ):
        spans = [units.spans[unit] for unit in group]
        words += [units.text[spans[0][0] : spans[-1][1]]] * len(spans)
    return words
