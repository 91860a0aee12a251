"""Models for bands of sentence length, which are served under their common model's name."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from aligner.translation.models.engine import Engine, Output, Search, Workers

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
    def __init__(self, common: Engine, bands: Mapping[Band, Engine]) -> None:
        self._common, self._bands = common, bands
        self.tokenizer = common.tokenizer
        self._workers = Workers()  # shared, so that a few sentences' bands run side by side

    def translate(self, texts: Sequence[str], prompt: str, search: Search) -> Iterator[Output]:
        prefix = self.tokenizer.tokenize_prompt(prompt)
        sources = {text: self.tokenizer.tokenize(text) for text in texts}
        shares: dict[Engine, dict[str, list[str]]] = defaultdict(dict)
        for text in sorted(sources, key=len, reverse=True):  # the slowest band starts first
            shares[self._engine_for(sources[text])][text] = sources[text]

        def run(batch: list[str]) -> list[Output]:
            engine = self._engine_for(sources[batch[0]])
            return engine.translate_batch({text: sources[text] for text in batch}, prefix, search)

        return self._workers.map(run, *shares.values())

    def _engine_for(self, tokens: list[str]) -> Engine:
        return next((engine for band, engine in self._bands.items() if band.holds(len(tokens))), self._common)
