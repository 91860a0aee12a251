"""Which of a corpus's phrases are terms, and how much so.

score = (occurrences outside a longer term) * (Dice's coefficient of the two sides) * likeness * weight
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import NamedTuple

from aligner.alignment.terms.phrases import Phrase
from aligner.alignment.terms.units import vectors_of
from aligner.embedding.encoder import Encoder

_Key = tuple[str, str]

# A phrase is rarer than a word, and likelier to be a term.
_PHRASE_WEIGHT, _GENERAL_WEIGHT, _VARIANT_WEIGHT = 4.0, 0.2, 0.3
_CONFIRMING_SHARE = 0.6  # of a pair's occurrences, in which an unlinked neighbour must stand beside it
# Likeness is a cosine over the median one, at most 1, to this power. What was seen once is not embedded.
_LIKENESS_POWER, _LIKENESS_IF_SEEN_ONCE = 6, 0.3
_KEYS_AT_ONCE = 2048
_ENDING_LETTERS = 2
# English words that any subject uses.
_GENERAL = frozenset(
    """
    use uses using make makes made get gets got give gives given take takes taken go goes come comes say says
    said see seen know known think want need needs find found show shows shown help helps include includes
    provide provides become became keep put let look work works try mean means example note following new good
    great big small large high low long first second third last next different similar possible important
    useful simple available likely early certain various people person time times day days week weeks month
    months year years today way thing things
    """.split()  # noqa: SIM905
)


class Entry(NamedTuple):
    source: str
    target: str
    occurrences: int


@dataclass(slots=True)
class _Candidate:
    is_phrase: bool
    is_compound: bool
    spellings: Counter[tuple[str, str]] = field(default_factory=Counter)
    inside: Counter[_Key] = field(default_factory=Counter)  # how often it was part of each longer phrase
    is_attested: bool = False  # by the links of a pair, or by the company that its words keep in the corpus


class Tally:
    def __init__(self, langs: Sequence[str], encoder: Encoder) -> None:
        self._encoder = encoder
        self._english_side = langs.index("en") if "en" in langs else None
        self._candidates: dict[_Key, _Candidate] = {}

    def add(self, phrases: Sequence[Phrase]) -> None:
        """Takes those of one pair."""
        for phrase in phrases:
            if (key := _key(phrase)) not in self._candidates:
                is_phrase = phrase.is_compound or " " in key[self._english_side or 0]
                self._candidates[key] = _Candidate(is_phrase, phrase.is_compound)
            candidate = self._candidates[key]
            candidate.is_attested |= not phrase.is_widened
            candidate.spellings[phrase.source, phrase.target] += 1
            candidate.inside.update(_key(other) for other in phrases if other.holds(phrase))

    def ranked(self, min_count: int) -> list[Entry]:
        cosines = self._cosines()
        counts, usual = self._terms(cosines), median(cosines.values() or [1.0])
        totals: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        for (source, target), count in counts.items():
            totals[0][source] += count
            totals[1][target] += count
        scores = {}
        for key, count in counts.items():
            if count >= min_count:
                dice = 2 * count / (totals[0][key[0]] + totals[1][key[1]])
                likeness = (
                    min(cosines[key] / usual, 1) ** _LIKENESS_POWER if count > 1 else _LIKENESS_IF_SEEN_ONCE
                )
                scores[key] = self._free(key, counts) * dice * likeness * self._weight(key)
        _demote_variants(scores)
        order = sorted(scores, key=lambda key: (-scores[key], -counts[key], key))
        return [Entry(*self._usual_spelling(key), counts[key]) for key in order]

    def _cosines(self) -> dict[_Key, float]:
        """Between the two sides of each candidate that was seen more than once."""
        keys = [key for key, each in self._candidates.items() if each.spellings.total() > 1]
        cosines: list[float] = []
        for start in range(0, len(keys), _KEYS_AT_ONCE):
            spellings = map(self._usual_spelling, keys[start : start + _KEYS_AT_ONCE])
            sources, targets = (
                vectors_of(self._encoder, list(side)) for side in zip(*spellings, strict=True)
            )
            cosines += (sources * targets).sum(axis=1).clip(0.01).tolist()
        return dict(zip(keys, cosines, strict=True))

    def _terms(self, cosines: dict[_Key, float]) -> dict[_Key, int]:
        """The count of each candidate that is neither a chance meeting of words nor a piece of a term."""
        counts = {key: each.spellings.total() for key, each in self._candidates.items()}
        confirmed, pieces = set(), set()
        for key, each in self._candidates.items():
            for outer, times in each.inside.items():
                # One side grows while the other stays: `valve` is only a piece of what 泄压阀 translates.
                shares_a_side = outer[0] == key[0] or outer[1] == key[1]
                is_usual = times >= max(2, _CONFIRMING_SHARE * counts[key])
                if shares_a_side and is_usual and cosines.get(outer, 0) > cosines.get(key, 0):
                    confirmed.add(outer)
                    pieces.add(key)
        terms = {
            key: counts[key]
            for key, each in self._candidates.items()
            if (each.is_attested or key in confirmed) and key not in pieces and counts[key] > each.is_compound
        }
        return {
            key: count for key, count in terms.items() if " " not in "".join(key) or self._free(key, terms)
        }

    def _free(self, key: _Key, terms: dict[_Key, int]) -> int:
        nested = (times for outer, times in self._candidates[key].inside.items() if terms.get(outer, 0) > 1)
        return terms[key] - max(nested, default=0)

    def _weight(self, key: _Key) -> float:
        candidate = self._candidates[key]
        count = candidate.spellings.total()
        weight = 1 + (_PHRASE_WEIGHT - 1) * (1 - 1 / count) if candidate.is_phrase else 1
        if self._english_side is None:
            return weight
        words = key[self._english_side].split()
        is_general = words[0] in _GENERAL or words[-1] in _GENERAL or words[-1].endswith(("ly", "ed"))
        return weight * _GENERAL_WEIGHT if is_general else weight

    def _usual_spelling(self, key: _Key) -> tuple[str, str]:
        seen = self._candidates[key].spellings
        return max(seen, key=lambda texts: (seen[texts], texts))


def _demote_variants(scores: dict[_Key, float]) -> None:
    """Of `module` and `modules` for 模块, the one with the lower score makes room for other terms."""
    for source, target in list(scores):
        for cut in range(1, _ENDING_LETTERS + 1):
            for other in ((source[:-cut], target), (source, target[:-cut]), (source[:-cut], target[:-cut])):
                if other in scores:
                    scores[min(other, (source, target), key=scores.__getitem__)] *= _VARIANT_WEIGHT


def _key(phrase: Phrase) -> _Key:
    return phrase.source.casefold(), phrase.target.casefold()
