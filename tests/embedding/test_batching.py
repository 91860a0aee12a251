import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aligner.embedding.batching import Batcher

POISON = -1


class Echo:
    """Gives each row's first id as its vector. It waits at the gate, so that callers pile up."""

    workers, fewest_batches, batch_tokens = 1, 1, 40

    def __init__(self):
        self.batches, self.gate = [], Event()

    def run(self, batch):
        self.batches.append(batch)
        self.gate.wait()
        if [POISON] in batch:
            raise ValueError("poison")
        return np.array([row[0] for row in batch]), batch


@pytest.fixture
def piled_up():
    """Makes the calls while the only worker is held up. Returns the batches that follow, and the results."""

    def run(*calls, batches_queued):
        backend = Echo()
        batcher = Batcher(backend)
        with ThreadPoolExecutor(len(calls) + 1) as callers:
            callers.submit(list, batcher.run([[0]]))
            while not backend.batches:
                time.sleep(0.001)
            results = [callers.submit(list, batcher.run(rows)) for rows in calls]
            while len(batcher._waiting) < batches_queued:
                time.sleep(0.001)
            backend.gate.set()
        return backend.batches[1:], results

    return run


def test_concurrent_callers_share_a_batch_and_get_their_own_rows(piled_up):
    batches, results = piled_up(*([[n, n]] for n in range(1, 9)), batches_queued=8)
    assert len(batches) == 1
    assert [result.result()[0][0] for result in results] == list(range(1, 9))


def test_rows_of_like_length_share_a_batch(piled_up):
    batches, _ = piled_up(*([[1] * size] for size in (2, 18, 3, 19, 2)), batches_queued=5)
    assert [sorted(map(len, batch)) for batch in batches] == [[2, 2, 3], [18, 19]]


def test_one_callers_batches_stay_as_they_were_cut(piled_up):
    batches, _ = piled_up([[1] * 21, [2] * 3], batches_queued=2)
    assert sorted(map(len, batches)) == [1, 1]


def test_a_small_caller_passes_a_large_one(piled_up):
    batches, _ = piled_up([[1] * 40] * 20, [[2]], batches_queued=4)
    assert batches[0] == [[2]]


def test_a_failed_batch_fails_only_the_caller_at_fault(piled_up):
    _, (before, poisoned, after) = piled_up([[1]], [[POISON]], [[3]], batches_queued=3)
    assert (before.result()[0][0], after.result()[0][0]) == (1, 3)
    with pytest.raises(ValueError, match="poison"):
        poisoned.result()


def test_work_stops_when_its_caller_has_gone():
    backend = Echo()
    backend.gate.set()
    batcher = Batcher(backend)
    outputs = batcher.run([[1] * 40] * 100)
    next(outputs)
    outputs.close()
    list(batcher.run([[2] * 40]))
    assert len(backend.batches) <= 4


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=60), max_size=30))
def test_every_row_comes_back_in_order(rows):
    backend = Echo()
    backend.gate.set()
    assert [states for _, states in Batcher(backend).run(rows)] == rows
