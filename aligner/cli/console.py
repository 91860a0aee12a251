"""Progress and messages go to standard error, so that standard output holds only data."""

import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from aligner.cli.forecast import Forecast
from aligner.runtime.progress import Progress

_SECONDS_BETWEEN_LOG_LINES = 10


def say(message: str) -> None:
    print(message, file=sys.stderr)


def say_reasons(counts: Mapping[str, int]) -> None:
    for reason, count in counts.items():
        say(f"{count:>11,}  {reason}")


def say_warnings(warnings: Iterable[str], rejected: int = 0) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")
    if rejected:
        say(f"Left out {rejected:,} marked as rejected; --include-rejected takes such pairs too.")


@contextmanager
def showing_progress(forecast: Forecast | None = None) -> Iterator[Progress]:
    with _displayed() as display:

        def progress(stage: str, done: int, total: int | None) -> None:
            display(stage, done, total)
            if forecast and (message := forecast.message(stage, done, total)):
                say(message)

        yield progress


@contextmanager
def _displayed() -> Iterator[Progress]:
    """Bars on a terminal; an occasional line in a log."""
    if not sys.stderr.isatty():
        yield _logged()
        return
    from rich import progress as bars
    from rich.console import Console

    columns = bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.MofNCompleteColumn()
    with bars.Progress(
        *columns,
        bars.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        tasks: dict[str, bars.TaskID] = {}

        def show(stage: str, done: int, total: int | None) -> None:
            if stage not in tasks:
                tasks[stage] = display.add_task(stage, total=total)
            display.update(tasks[stage], completed=done, total=total)

        yield show


def _logged() -> Progress:
    last = time.monotonic()

    def log(stage: str, done: int, total: int | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LOG_LINES:
            last = time.monotonic()
            say(f"{stage}: {done:,}" + (f" of {total:,}" if total else ""))

    return log
