"""Verdicts of finished shards, kept so that a killed run can go on. They hold none of the text."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple
from pathlib import Path

from aligner.filtering.judge import Verdict
from aligner.formats.output import is_stream
from aligner.formats.streams import StrPath
from aligner.pair import Pair
from aligner.scoring.fused import Scores
from aligner.settings import Settings

_VERSION = 1  # of the files' layout


class Checkpoints:
    """A file for each shard, named for its pairs and for all the `settings` that their verdicts depend on."""

    def __init__(self, output: StrPath, settings: object, start: Sequence[Pair]) -> None:
        """Where `output` is a stream, the corpus's `start` tells this run's folder from others'."""
        self._settings = _digest(settings)
        if is_stream(output):
            self._folder = Settings().home / "checkpoints" / self._key(start)
        else:
            self._folder = Path(output).with_name(f".{Path(output).name}.checkpoints")

    def load(self, pairs: Sequence[Pair]) -> list[Verdict] | None:
        # A file that a kill cut short does not parse.
        with suppress(FileNotFoundError, ValueError):
            rows = json.loads(self._file(pairs).read_bytes())
            return [Verdict(scores and Scores(*scores), tuple(reasons)) for scores, reasons in rows]
        return None

    def save(self, pairs: Sequence[Pair], verdicts: Sequence[Verdict]) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        rows = [(verdict.scores and astuple(verdict.scores), verdict.reasons) for verdict in verdicts]
        self._file(pairs).write_text(json.dumps(rows, separators=(",", ":")))

    def remove(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _file(self, pairs: Sequence[Pair]) -> Path:
        return self._folder / f"{self._key(pairs)}.json"

    def _key(self, pairs: Sequence[Pair]) -> str:
        texts = [
            (pair.source, pair.target, pair.source_translation, pair.target_translation) for pair in pairs
        ]
        return f"v{_VERSION}-{_digest([self._settings, texts])}"


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:32]
