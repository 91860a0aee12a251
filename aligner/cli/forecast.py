"""A long run says, once, how long it will take and how long it would with --fast."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from aligner.filtering.criteria import Criteria

_SECONDS_WATCHED = 20
_LONG_SECONDS = 120
_UNITS = (("days", 86400), ("hours", 3600), ("minutes", 60))


class Pace(NamedTuple):
    stage: str  # the one whose progress is watched
    share: float  # of the whole run's time, that this stage takes
    speedup: float  # with --fast


FILTERING = Pace("Filtering", 1, 12)
ALIGNING = Pace("Embedding", 0.3, 10)
ALIGNING_FOLDERS = Pace("Documents", 1, 10)
MINING = Pace("Embedding", 0.7, 6)


class Forecast:
    def __init__(self, pace: Pace) -> None:
        self._pace, self._has_spoken = pace, False
        self._mark: tuple[float, int] | None = None  # a time, and the units that were done by then

    def message(self, stage: str, done: int, total: int | None) -> str | None:
        """Takes each report of progress."""
        if stage != self._pace.stage or self._has_spoken:
            return None
        now = time.monotonic()
        then, done_then = self._mark = self._mark or (now, done)
        if now - then < _SECONDS_WATCHED or done <= done_then:
            return None
        # A resumed run races through its saved part, so the pace is measured afresh each time.
        self._mark = now, done
        whole = (now - then) / (done - done_then) * (total or 1_000_000) / self._pace.share
        left = whole * (1 - self._pace.share * done / total) if total else whole
        if left < _LONG_SECONDS:
            return None
        self._has_spoken = True
        opening = f"This will take about {_spoken(left)} more"
        return (
            f"{opening if total else f'A million pairs will take about {_spoken(left)}'}. "
            f"With --fast, which is a little less accurate, about {_spoken(whole / self._pace.speedup)}."
        )


def forecast_for(pace: Pace, criteria: Criteria) -> Forecast | None:
    """None where --fast is on already, would be refused, or would gain little."""
    from aligner.runtime.settings import DEFAULT_ENCODER, current_settings

    settings = current_settings()
    gains = settings.encoder == DEFAULT_ENCODER and settings.device != "cuda" and not criteria.bleu_model
    return Forecast(pace) if gains and not criteria.fast else None


def _spoken(seconds: float) -> str:
    unit, size = next((each for each in _UNITS if seconds >= 2 * each[1]), ("seconds", 1))
    return f"{seconds / size:.0f} {unit}"
