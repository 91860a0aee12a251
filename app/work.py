"""Running a request's work: in a thread, in the lane for its size, and only while its caller waits."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from threading import Event
from typing import TypeVar

from anyio import CancelScope, CapacityLimiter, to_thread
from fastapi import Request
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from aligner.runtime.progress import Progress

from . import metrics
from .guards.sentence_limits import RunningText, Sentences, count_within_limits
from .settings import settings_of

Result = TypeVar("Result")

_BYTES_A_SENTENCE = 500  # so that a few very long sentences do not pass for a small request
_SHORT_BODY_BYTES = 20_000
_COUNTING_LONG_BODIES = CapacityLimiter(4)  # or many of them could take the threads that all routes share


class Lane:
    """Threads and a queue of its own, so that larger requests neither delay nor crowd out its requests."""

    def __init__(
        self, name: str, most_sentences: float, threads: int, retry_seconds: int, depth: int
    ) -> None:
        self.name, self.most_sentences, self.threads = name, most_sentences, CapacityLimiter(threads)
        self._free, self._retry_seconds = threads * (1 + depth), retry_seconds

    @contextmanager
    def place(self) -> Iterator[None]:
        if not self._free:
            raise HTTPException(
                429,
                f"The queue of {self.name} requests is full; try again in {self._retry_seconds} s",
                {"Retry-After": str(self._retry_seconds)},
            )
        self._free -= 1
        try:
            with metrics.ADMITTED.labels(self.name).track_inprogress():
                yield
        finally:
            self._free += 1


def make_lanes(depth: int) -> list[Lane]:
    # Small requests run together to fill the encoder's batches. A large one fills them alone.
    return [
        Lane("small", 32, threads=64, retry_seconds=1, depth=depth),
        Lane("medium", 1000, threads=8, retry_seconds=5, depth=depth),
        Lane("large", inf, threads=2, retry_seconds=30, depth=depth),
    ]


async def run_for(request: Request, work: Callable[[Progress], Result], *sentences: Sentences) -> Result:
    """`work(progress)`, unless `sentences` pass a limit (413) or the queue is full (429).

    `progress` raises once the caller has gone.
    """
    size, count = request.state.body_bytes, await _count(request, sentences)
    lanes: list[Lane] = request.app.state.lanes
    lane = next(lane for lane in lanes if max(count, size / _BYTES_A_SENTENCE) <= lane.most_sentences)
    with lane.place():
        result = await _while_caller_waits(request, work, lane)
    metrics.SENTENCES.labels(lane.name).inc(count)
    return result


async def _count(request: Request, sentences: Sequence[Sentences]) -> int:
    is_short = request.state.body_bytes <= _SHORT_BODY_BYTES
    if is_short and not any(isinstance(part, RunningText) for part in sentences):
        return count_within_limits(sentences, settings_of(request))
    threads = None if is_short else _COUNTING_LONG_BODIES
    return await to_thread.run_sync(count_within_limits, sentences, settings_of(request), limiter=threads)


async def _while_caller_waits(request: Request, work: Callable[[Progress], Result], lane: Lane) -> Result:
    gone = Event()

    def progress(stage: str, done: int, total: int | None) -> None:
        if gone.is_set():
            raise ClientDisconnect

    def run() -> Result:
        with metrics.RUNNING.labels(lane.name).track_inprogress():
            return work(progress)

    async def watch(waiting: CancelScope) -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        gone.set()
        waiting.cancel()  # ends a wait in the queue; work that has begun keeps its place until it stops

    with CancelScope() as waiting:
        watcher = asyncio.create_task(watch(waiting))
        try:
            return await to_thread.run_sync(run, limiter=lane.threads)
        finally:
            watcher.cancel()
    raise ClientDisconnect
