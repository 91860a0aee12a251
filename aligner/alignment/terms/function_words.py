"""Words that no term begins or ends with. They are listed in English; the encoder finds the others."""

from collections import Counter
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from functools import cached_property

import numpy as np
import regex

from aligner.alignment.terms.units import vectors_of
from aligner.arrays import Floats
from aligner.embedding.encoder import Encoder
from aligner.text.measures import UNSPACED

_ENGLISH = frozenset(
    """
    a an the this that these those each every either neither some any no none all both few many much more most
    less least several such other others another same own one ones two three four five six seven eight nine
    ten i me my mine we us our ours you your yours he him his she her hers it its they them their theirs
    myself yourself himself herself itself ourselves themselves who whom whose which what whatever whichever
    when whenever where wherever why how someone something anyone anything everyone everything nobody nothing
    about above according across after against along among around as at before behind below beside besides
    between beyond by despite down due during except for from in including inside into like near of off on
    onto out outside over per regarding since through throughout to toward towards under unlike until up upon
    via with within without and or nor but so yet if unless because although though while whereas whether than
    then therefore thus hence however moreover furthermore otherwise instead rather also too even only just
    not yes be am is are was were been being have has had having do does did done doing can cannot could may
    might must shall should will would here there now again already always never often sometimes usually still
    very quite almost approximately ever once please etc together else
    """.split()  # noqa: SIM905
)
_LISTED = sorted(_ENGLISH)
_CONJUNCTIONS = {"and", "or", "nor", "but"}
_CLITICS = ("n't", "'re", "'ll", "'ve", "'m", "'d")
# How near these come to the function words shows what chance is for an encoder.
_CONTENT_WORDS = "valve river tax sing yellow doctor engine bread vote angry law".split()  # noqa: SIM905
# Of the way from that to a cosine of 1. A very frequent short word may look English, as German `die` does.
_LIKENESS, _LIKENESS_IF_FREQUENT = 0.45, 0.0
_FREQUENT_SHARE, _FREQUENT_COUNT = 0.05, 20
_SHORT_WORD = regex.compile(rf"[^{UNSPACED}]{{1,4}}")


class Role(Enum):
    CONTENT = auto()
    JOINING = auto()  # it may stand inside a term: `point of sale`
    DIVIDING = auto()


class FunctionWords:
    def __init__(self, encoder: Encoder, lang: str) -> None:
        self._encoder, self._is_english = encoder, lang == "en"
        self._roles: dict[str, Role] = {}

    def learn(self, texts: Sequence[Iterable[str]]) -> None:
        """Judge the words of these texts in one batch, before they are asked for."""
        if self._is_english:
            return
        holders = Counter(word for words in texts for word in set(map(str.lower, words)))
        new = sorted(holders.keys() - self._roles.keys())
        frequent = max(_FREQUENT_SHARE * len(texts), _FREQUENT_COUNT)
        for word, cosines in zip(new, self._cosines(new), strict=True):
            is_frequent = holders[word] >= frequent and _SHORT_WORD.fullmatch(word)
            likeness = _LIKENESS_IF_FREQUENT if is_frequent else _LIKENESS
            if cosines.max() < self._chance + likeness * (1 - self._chance):
                self._roles[word] = Role.CONTENT
            else:
                self._roles[word] = (
                    Role.DIVIDING if _LISTED[cosines.argmax()] in _CONJUNCTIONS else Role.JOINING
                )

    def role(self, word: str) -> Role:
        word = word.lower()
        if not self._is_english:
            return self._roles[word]
        if word in ("of", "for"):
            return Role.JOINING
        is_function = word in _ENGLISH or word.replace("’", "'").endswith(_CLITICS) or len(word) == 1
        return Role.DIVIDING if is_function else Role.CONTENT

    @cached_property
    def _english(self) -> Floats:
        return vectors_of(self._encoder, _LISTED)

    @cached_property
    def _chance(self) -> float:
        return float(np.median(self._cosines(_CONTENT_WORDS).max(axis=1)))

    def _cosines(self, words: list[str]) -> Floats:
        return vectors_of(self._encoder, words) @ self._english.T
