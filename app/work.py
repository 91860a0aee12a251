"""Running a request's work: in a thread, in the lane for its size, and only while its caller waits."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import inf
from threading import Event
from typing import TypeVar

from anyio import CancelScope, CapacityLimiter, to_thread
from fastapi import Request
from starlette.requests import ClientDisconnect

from aligner.errors import QueueFullError
from aligner.runtime.progress import Progress

from . import metrics
from .guards.sentence_limits import RunningText, Sentences, count_within_limits

Result = TypeVar("Result")

_MOST_SENTENCES = {"small": 32, "medium": 1000, "large": inf}
_BYTES_A_SENTENCE = 500  # so that a few very long sentences do not pass for a small request
_SHORT_BODY_BYTES = 20_000
_COUNTING_LONG_BODIES = CapacityLimiter(4)  # or many of them could take the threads that all routes share


class Lane:
    """Threads and a queue of its own, so that larger requests neither delay nor crowd out its requests."""

    def __init__(self, name: str, threads: int, retry_seconds: int, depth: int) -> None:
        self.name, self.threads = name, CapacityLimiter(threads)
        self._free, self._retry_seconds = threads * (1 + depth), retry_seconds

    @contextmanager
    def place(self) -> Iterator[None]:
        if not self._free:
            message = f"The queue of {self.name} requests is full; try again in {self._retry_seconds} s"
            raise QueueFullError(message, self._retry_seconds)
        self._free -= 1
        try:
            with metrics.ADMITTED.labels(self.name).track_inprogress():
                yield
        finally:
            self._free += 1


def make_lanes(depth: int) -> dict[str, Lane]:
    lanes = [
        # Small requests run together to fill the encoder's batches. A large one fills them alone.
        Lane("small", threads=64, retry_seconds=1, depth=depth),
        Lane("medium", threads=8, retry_seconds=5, depth=depth),
        Lane("large", threads=2, retry_seconds=30, depth=depth),
        # Imports into a memory wait for each other, and must not do so in threads that others need.
        Lane("import", threads=8, retry_seconds=5, depth=depth),
    ]
    return {lane.name: lane for lane in lanes}


async def run_for(request: Request, work: Callable[[Progress], Result], *sentences: Sentences) -> Result:
    """`work(progress)`, unless `sentences` pass a limit (413) or the queue is full (429).

    `progress` raises once the caller has gone.
    """
    size, count = request.state.body_bytes, await _count(request, sentences)
    name = next(
        name for name, most in _MOST_SENTENCES.items() if max(count, size / _BYTES_A_SENTENCE) <= most
    )
    result = await run_in_lane(request, work, name)
    metrics.SENTENCES.labels(name).inc(count)
    return result


async def _count(request: Request, sentences: Sequence[Sentences]) -> int:
    is_short = request.state.body_bytes <= _SHORT_BODY_BYTES
    if is_short and not any(isinstance(part, RunningText) for part in sentences):
        return count_within_limits(sentences, request.app.state.settings)
    threads = None if is_short else _COUNTING_LONG_BODIES
    return await to_thread.run_sync(
        count_within_limits, sentences, request.app.state.settings, limiter=threads
    )


async def run_in_lane(request: Request, work: Callable[[Progress], Result], name: str) -> Result:
    lane: Lane = request.app.state.lanes[name]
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

    with lane.place(), CancelScope() as waiting:
        watcher = asyncio.create_task(watch(waiting))
        try:
            return await to_thread.run_sync(run, limiter=lane.threads)
        finally:
            watcher.cancel()
    raise ClientDisconnect
