"""Models for bands of sentence length, which are served under their common model's name."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from aligner.translation.models.engine import Output, Search, Translator

BAND_FOLDER = "band-[0-9]+-[0-9]+"  # a pattern


class Band(NamedTuple):
    """In source tokens."""

    shortest: int
    longest: int

    @property
    def folder_name(self) -> str:
        return f"band-{self.shortest}-{self.longest}"

    def holds(self, length: int) -> bool:
        return self.shortest <= length <= self.longest


def bands_in(served: Path) -> dict[Band, Path]:
    return {Band(*map(int, path.name.split("-")[1:])): path for path in served.glob("band-*")}


class Banded:
    def __init__(self, common: Translator, bands: Mapping[Band, Translator]) -> None:
        self._common, self._bands = common, bands
        self.tokenizer = common.tokenizer

    def translate(self, texts: Sequence[str], prompt: str, search: Search) -> Iterator[Output]:
        shares = defaultdict(list)
        for text in texts:
            length = len(self.tokenizer.tokenize(text))
            suited = (model for band, model in self._bands.items() if band.holds(length))
            shares[next(suited, self._common)].append(text)
        for model, share in shares.items():
            yield from model.translate(share, prompt, search)
