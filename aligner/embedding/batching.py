"""One queue in front of a backend, so that concurrent callers share its batches."""

import time
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock

from aligner.arrays import Floats
from aligner.embedding.backends import Backend

Output = tuple[Floats, Floats]  # a row's sentence vector, and its token vectors

# Small work goes first, but a full batch lets it pass for only this long.
_FULL_BATCH_PATIENCE_SECONDS = 1.0
_MOST_PADDED = 1.25  # times a full batch


@dataclass(eq=False)
class _Waiting:
    caller: object
    due: float
    rows: list[list[int]]
    outputs: Future[list[Output]] = field(default_factory=Future)


class Batcher:
    def __init__(self, backend: Backend, *, spreads: bool = True) -> None:
        """Where it `spreads`, even a small job is divided among all the workers."""
        self._backend = backend
        self._fewest_batches = backend.fewest_batches if spreads else 1
        self._workers = ThreadPoolExecutor(backend.workers)
        self._waiting: list[_Waiting] = []
        self._lock = Lock()

    def run(self, rows: list[list[int]]) -> Generator[Output, None, None]:
        """Each row's output, in order; the rows come longest first. Closing it drops the work not begun."""
        queued: deque[Future[list[Output]]] = deque()
        caller = object()
        try:
            for batch in self._batches(rows):
                queued.append(self._submit(caller, batch))
                # Enough to keep every worker busy, and so few that large callers take turns.
                if len(queued) > 2 * self._backend.workers:
                    yield from queued.popleft().result()
            while queued:
                yield from queued.popleft().result()
        finally:
            for outputs in queued:
                outputs.cancel()

    def _batches(self, rows: list[list[int]]) -> Iterator[list[list[int]]]:
        budget = min(self._backend.batch_tokens, -(-sum(map(len, rows)) // self._fewest_batches))
        start = 0
        while start < len(rows):
            count = max(1, budget // len(rows[start]))
            yield rows[start : start + count]
            start += count

    def _submit(self, caller: object, rows: list[list[int]]) -> Future[list[Output]]:
        share = min(sum(map(len, rows)) / self._backend.batch_tokens, 1)
        waiting = _Waiting(caller, time.monotonic() + share * _FULL_BATCH_PATIENCE_SECONDS, rows)
        with self._lock:
            self._waiting.append(waiting)
        self._workers.submit(self._run_next)
        return waiting.outputs

    def _run_next(self) -> None:
        """Run the rows that are due first, with others of like length, since padding costs time."""
        batch: list[_Waiting] = []
        with self._lock:
            by_due = sorted(self._waiting, key=lambda each: each.due)
            for each in sorted(by_due, key=lambda each: abs(len(each.rows[0]) - len(by_due[0].rows[0]))):
                if not batch or self._fits([*batch, each]):
                    self._waiting.remove(each)
                    if each.outputs.set_running_or_notify_cancel():
                        batch.append(each)
        if batch:
            self._run(batch)

    def _fits(self, batch: list[_Waiting]) -> bool:
        # Padding changes int8 rounding, so a lone caller's batches must not depend on timing.
        if len({each.caller for each in batch}) < len(batch):
            return False
        lengths, full = [len(row) for each in batch for row in each.rows], self._backend.batch_tokens
        return sum(lengths) <= full and len(lengths) * max(lengths) <= _MOST_PADDED * full

    def _run(self, batch: list[_Waiting]) -> None:
        try:
            vectors, states = self._backend.run([row for each in batch for row in each.rows])
        except Exception as error:
            if len(batch) == 1:
                batch[0].outputs.set_exception(error)
            else:  # one by one, so that only the caller at fault fails
                for each in batch:
                    self._run([each])
        else:
            outputs = zip(vectors, states, strict=False)
            for each in batch:
                each.outputs.set_result([next(outputs) for _ in each.rows])
