"""What the words of a shard of pairs say about each pair, by name. Nothing depends on the other pairs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from aligner.arrays import Flags, Floats, normalized, sigmoid
from aligner.embedding.word_table import WordRows
from aligner.filtering.fast.matching import match_tokens
from aligner.filtering.fast.runs import Runs
from aligner.text.measures import SENTENCE_ENDS, ends_sentence, text_length

Named = dict[str, NDArray[Any]]

# The projection's first direction is what all lone words share. Its second sets content words apart.
_COMMON, _CONTENT = 0, 1
_CLAUSE_ENDS = ",，、;；:：،"
_EDGE_TOKENS = 5


class Features(NamedTuple):
    of_pairs: Named
    of_sides: Named  # a source's value, its target's, the next source's, and so on

    def arrays(self) -> tuple[Floats, Floats, Floats]:
        """A row for each pair: of the pair, of its source and of its target."""
        shared, sides = (np.column_stack(list(named.values())).astype(np.float64) for named in self)
        return shared, sides[::2], sides[1::2]


def describe(texts: Sequence[str], found: WordRows) -> Features:
    """The texts come in twos, a source and then its target, and each has a token."""
    tokens = _Tokens(found)
    return Features(
        _similarity(tokens),
        _size(texts, tokens) | _coverage(tokens) | _odd_words(tokens) | _omissions(tokens),
    )


class _Tokens:
    """Arrays with an entry for each token of the shard."""

    def __init__(self, found: WordRows) -> None:
        self._found = found
        self._words = Runs(np.append(0, np.cumsum(found.sizes)))
        self._unit = found.vectors.copy()
        self._unit[:, _COMMON] = 0
        self.norm = np.linalg.norm(self._unit, axis=1)[found.rows]
        normalized(self._unit, in_place=True)
        self._content = sigmoid(3 * found.vectors[:, _CONTENT] + 0.5)

        self.texts = Runs(found.offsets)
        self.position = self.texts.positions()
        self.left = self.texts.spread(self.texts.sizes - 1) - self.position  # tokens that follow
        self.place = (self.position + 0.5) / (self.position + self.left + 1)  # from 0 to 1
        self.content = self._content[found.rows].astype(np.float64)  # near 0 for function words and marks
        self.starts_word = self._words.positions()[found.rows] == 0
        self.word_size = self._words.spread(found.sizes)[found.rows]
        self.is_alphanumeric = self.in_words(lambda word: word[0].isalnum())
        self.is_stop = self.in_words(SENTENCE_ENDS.__contains__) & (self.left > 1)
        self.matches = match_tokens(self._unit, found.rows, found.offsets)

    def in_words(self, test: Callable[[str], bool]) -> Flags:
        passes = np.fromiter(map(test, self._found.words), bool)
        return self._words.spread(passes)[self._found.rows]

    def cosine(self, *, of_content: bool) -> Floats:
        """Of the sums of each pair's two sides."""
        vectors = self._unit * self._content[:, None] if of_content else self._unit
        sums = normalized(replace(self._found, vectors=vectors).sums())
        cosines: Floats = np.einsum("pi,pi->p", sums[::2], sums[1::2])
        return cosines

    def level(self, values: Floats) -> Floats:
        """The mean over content words, on whichever side of the pair it is higher."""
        means = self.texts.mean(values, self.content)
        level: Floats = np.maximum(means, _other_side(means))
        return level


def _other_side(values: NDArray[Any]) -> NDArray[Any]:
    return values.reshape(-1, 2)[:, ::-1].ravel()


def _log_ratio(values: NDArray[Any]) -> Floats:
    ratio: Floats = np.log(values / _other_side(values))
    return ratio


def _similarity(tokens: _Tokens) -> Named:
    return {
        "cosine": tokens.cosine(of_content=False),
        "content_cosine": tokens.cosine(of_content=True),
        "level": tokens.level(tokens.matches.best)[::2],
    }


def _size(texts: Sequence[str], tokens: _Tokens) -> Named:
    """How much a side says, and in what kind of words."""
    each = tokens.texts
    length, characters = (np.fromiter(map(measure, texts), int) for measure in (text_length, len))
    is_closed = np.fromiter(map(ends_sentence, texts), bool)
    return {
        "length_ratio": _log_ratio(length),
        "length_surprise": _log_ratio(length) * np.log(each.sizes + _other_side(each.sizes)) / 2,
        "token_ratio": _log_ratio(each.sizes),
        "word_ratio": _log_ratio(each.sum(tokens.starts_word & tokens.is_alphanumeric) + 1),
        "content_ratio": _log_ratio(each.sum(tokens.content) + 1),
        "tokens": np.log(each.sizes),
        "token_length": np.log(length / each.sizes),
        "is_east_asian": length > characters,
        "ascii_share": each.mean(tokens.in_words(str.isascii), tokens.is_alphanumeric),
        "content_share": each.mean(tokens.content),
        "piece_share": each.mean(~tokens.starts_word),
        "mark_share": each.mean(~tokens.is_alphanumeric),
        "vector_length": each.mean(tokens.norm),
        "ends_sentence": is_closed,
        "lacks_the_end": _other_side(is_closed) & ~is_closed,
        "inner_stops": np.log1p(each.sum(tokens.is_stop)),
        "clauses": np.log1p(each.sum(tokens.in_words(_CLAUSE_ENDS.__contains__))),
    }


def _coverage(tokens: _Tokens) -> Named:
    """How much of a side the other side matches."""
    each, content = tokens.texts, tokens.content
    best, best_at, exclusive, is_shared = tokens.matches
    is_mutual = (best_at[best_at] == np.arange(len(best))) & (best > 0)
    loose, close = (sigmoid(20 * (best - least)) for least in (0.35, 0.6))
    return {
        "mean_match": each.mean(best),
        "content_match": each.mean(best, content),
        "relative_match": each.mean(best, content) / (tokens.level(best) + 0.05),
        "exclusive_match": each.mean(exclusive, content),
        "mutual_share": each.mean(is_mutual),
        "mutual_match": each.mean(is_mutual * best, content),
        "matched_share": each.mean(loose, content),
        "closely_matched_share": each.mean(close, content),
        "matched_bigrams": each.mean(loose * np.roll(loose, 1) * (tokens.position > 0)),
        "unmatched_content": np.log1p(each.sum((1 - loose) * content)),
        "shared_share": each.mean(is_shared),
        "translated_match": each.mean(best, content * ~is_shared * tokens.is_alphanumeric),
        "displacement": each.mean(np.abs(tokens.place - tokens.place[best_at]), content * exclusive**2),
    }


def _odd_words(tokens: _Tokens) -> Named:
    """Crawled pairs often share a template, and differ in one name or number."""
    each, best, is_shared = tokens.texts, tokens.matches.best, tokens.matches.is_shared
    words = Runs.starting_at(tokens.starts_word)
    word_match = words.spread(words.max(best))
    word_content = words.spread(words.max(tokens.content)) * tokens.is_alphanumeric
    once_a_word = word_content * tokens.starts_word
    whole_words = word_content * (tokens.word_size == 1)
    is_capitalised, is_lower = tokens.in_words(lambda word: word[0].isupper()), tokens.in_words(str.islower)
    in_names = is_capitalised * (tokens.position > 0) / tokens.word_size
    return {
        "word_match": each.mean(word_match, once_a_word),
        "worst_word": each.max(word_content * (1 - word_match)),
        "missed_words": np.log1p(4 * each.sum(once_a_word * (1 - word_match) ** 4)),
        "whole_word_match": each.mean(best, whole_words),
        "missed_whole_words": np.log1p(4 * each.sum(whole_words * (1 - best) ** 4)),
        "changed_words": np.log1p(each.sum(once_a_word * ~is_shared)),
        "capitalised_share": each.mean(is_capitalised),
        "capitalised_match": each.mean(tokens.matches.exclusive, is_capitalised),
        "capitalised_shared": each.mean(is_shared, is_capitalised),
        "missed_names": np.log1p(each.sum(in_names * (1 - best) ** 2)),
        "missed_numbers": np.log1p(each.sum(tokens.in_words(str.isdigit) & ~is_shared)),
        "missed_marks": np.log1p(each.sum(~tokens.is_alphanumeric * (1 - best))),
        "untranslated_share": each.mean(is_shared, is_lower),
        "untranslated_words": np.log1p(each.sum(is_shared & is_lower & tokens.starts_word)),
    }


def _omissions(tokens: _Tokens) -> Named:
    """An omission leaves one long unmatched stretch; a free translation leaves scattered gaps."""
    each, content, match = tokens.texts, tokens.content, tokens.matches.exclusive
    level = each.spread(tokens.level(match))
    gaps = each.heaviest_stretches(content * (0.7 * level - match))
    sentences = Runs.starting_at((tokens.position == 0) | np.roll(tokens.is_stop, 1))
    sentence_match = (sentences.sum(match * content) + level[sentences.first]) / (sentences.sum(content) + 1)
    last_but_one = np.maximum(each.last - 1, each.first)
    features = {
        "opening_match": each.mean(match, content * (tokens.position < _EDGE_TOKENS)),
        "closing_match": each.mean(match, content * (tokens.left < _EDGE_TOKENS)),
        "first_quarter_match": each.mean(match, content * (tokens.place < 0.25)),
        "last_quarter_match": each.mean(match, content * (tokens.place > 0.75)),
        "centre_of_matches": 4 * each.mean(tokens.place - 0.5, content * match**2),
        "weakest_sentence": -each.max(-sentences.spread(sentence_match) / (level + 0.05)),
        "last_match": tokens.matches.best[each.last],
        "last_content": content[each.last],
        "last_but_one_match": tokens.matches.best[last_but_one],
        "last_but_one_content": content[last_but_one],
    }
    for name, gap in zip(("opening_gap", "closing_gap", "longest_gap"), gaps, strict=True):
        features |= {name: np.log1p(gap), f"{name}_share": 10 * gap / each.sizes}
    return features
