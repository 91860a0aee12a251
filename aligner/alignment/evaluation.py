"""How well an alignment agrees with gold links."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from operator import add
from typing import Self

from aligner.links import Link


@dataclass(frozen=True)
class Evaluation:
    """Strict, as Vecalign counts: precision over all links found, recall over two-sided gold links."""

    found: int = 0
    right: int = 0
    gold: int = 0
    recalled: int = 0

    def __add__(self, other: Self) -> "Evaluation":
        return Evaluation(*map(add, astuple(self), astuple(other)))

    @property
    def precision(self) -> float:
        return self.right / self.found if self.found else 0.0

    @property
    def recall(self) -> float:
        return self.recalled / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall or 1)


def evaluate(found: Iterable[Link], gold: Iterable[Link]) -> Evaluation:
    found_links, gold_links = _distinct(found), _distinct(gold)
    two_sided = {link for link in gold_links if all(link)}
    return Evaluation(
        len(found_links), len(found_links & gold_links), len(two_sided), len(found_links & two_sided)
    )


def _distinct(links: Iterable[Link]) -> set[Link]:
    return {
        Link(tuple(sorted(source)), tuple(sorted(target))) for source, target in links if source or target
    }
