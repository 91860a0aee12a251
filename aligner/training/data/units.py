"""What a parallel student writes: whole words where they are common, and else their pieces.

Its slots are filled independently of each other, so each piece of a word is one more chance to garble it.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import regex

from aligner.text.measures import UNSPACED
from aligner.training.data.examples import Example
from aligner.training.data.vocabulary import Vocabulary

Unit = tuple[int, ...]  # token ids

_FEWEST_USES, _MOST_WORDS = 3, 16_000
_LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"
_OPEN_END, _GOES_ON = regex.compile(rf"(?V1)(?:{_LETTER}|▁)$"), regex.compile(rf"(?V1){_LETTER}")


class Units:
    def __init__(self, vocabulary: Vocabulary, examples: Sequence[Example]) -> None:
        self._tokens = vocabulary.tokens
        self._open_ends = {index for index, token in enumerate(self._tokens) if _OPEN_END.search(token)}
        self._going_on = {index for index, token in enumerate(self._tokens) if _GOES_ON.match(token)}
        words = Counter(word for example in examples for word in self._words(example.target))
        self._common = {word for word, count in words.most_common(_MOST_WORDS) if count >= _FEWEST_USES}
        self.units: list[Unit] = [(), *sorted(set(self._spelled(words)))]  # the blank first
        self._ids = {unit: index for index, unit in enumerate(self.units)}

    @property
    def texts(self) -> list[str]:
        return ["".join(self._tokens[index] for index in unit) for unit in self.units]

    def encode(self, examples: Iterable[Example]) -> list[Example]:
        """Targets as units. A piece that training lacks is left out, and so is a target of no others."""
        spelled = ((source, self._spelled(self._words(target))) for source, target in examples)
        known = (
            Example(source, [self._ids[each] for each in units if each in self._ids])
            for source, units in spelled
        )
        return [example for example in known if example.target]

    def _words(self, target: list[int]) -> list[Unit]:
        words: list[Unit] = []
        for token in target[:-1]:  # the student writes no end token
            if words and token in self._going_on and words[-1][-1] in self._open_ends:
                words[-1] += (token,)
            else:
                words.append((token,))
        return words

    def _spelled(self, words: Iterable[Unit]) -> Iterable[Unit]:
        return chain.from_iterable([word] if word in self._common else zip(word) for word in words)
