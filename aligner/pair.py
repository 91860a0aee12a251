"""A sentence and its supposed translation."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from aligner.errors import InputError


@dataclass(frozen=True, slots=True)
class Pair:
    source: str
    target: str
    id: str | int | None = None
    source_translation: str | None = None  # the source, put into the target's language
    target_translation: str | None = None  # the target, put into the source's language
    # An earlier verdict, of the filter or of a review. It is about the pair, and no part of it.
    accepted: bool | None = field(default=None, compare=False, repr=False, kw_only=True)

    @property
    def is_rejected(self) -> bool:
        return self.accepted is False

    @property
    def has_translation(self) -> bool:
        return any(text and text.strip() for text in (self.source_translation, self.target_translation))


class _TwoSided(Protocol):
    @property
    def source(self) -> str: ...

    @property
    def target(self) -> str: ...


PairLike = _TwoSided | Sequence[str] | Mapping[str, Any]


def as_pairs(given: Iterable[PairLike]) -> Iterator[Pair]:
    """From `Pair`s, (source, target) tuples, dicts, or the pairs of any result."""
    for index, each in enumerate(given):
        if isinstance(each, Pair):
            pair = each
        elif isinstance(each, Sequence) and not isinstance(each, str) and len(each) == 2:
            pair = Pair(each[0], each[1])
        else:
            values: dict[str, Any] = {
                name: each.get(name) if isinstance(each, Mapping) else getattr(each, name, None)
                for name in Pair.__slots__
            }
            pair = Pair(**values)
        if not (isinstance(pair.source, str) and isinstance(pair.target, str)):
            raise InputError(f"pair {index} needs a source and a target, both text")
        yield pair


@dataclass
class UsablePairs:
    """Which pairs are fit to learn from or to store. It counts those that are not."""

    include_rejected: bool = False
    one_sided: int = 0
    rejected: int = 0

    def admits(self, pair: Pair) -> bool:
        if not (pair.source.strip() and pair.target.strip()):
            self.one_sided += 1
        elif pair.is_rejected and not self.include_rejected:
            self.rejected += 1
        else:
            return True
        return False


def sides_of(pairs: Sequence[_TwoSided]) -> tuple[list[str], list[str]]:
    return [pair.source for pair in pairs], [pair.target for pair in pairs]
