"""One function over many items, in this process or on a Ray cluster."""

import logging
import operator
import socket
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout
from importlib.util import find_spec
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit

from aligner.errors import AlignerError, InputError
from aligner.runtime.environment import default_variable
from aligner.runtime.settings import current_settings
from aligner.runtime.worker_settings import WorkerSettings

Item = TypeVar("Item")
Result = TypeVar("Result")

_RETRIES = 5
_CPUS_A_WORKER = 4  # each worker holds a copy of the model
_TASKS_A_WORKER = 2  # one running, and one waiting
_SECONDS_TO_ANSWER = 10


class ClusterError(AlignerError):
    code = "cluster_unavailable"


def ordered_map(
    function: Callable[[Any], Result],
    items: Iterable[Item],
    input_of: Callable[[Item], object],
    address: str | None = None,
    threads: int = 1,
) -> Iterator[tuple[Item, Result]]:
    """Each item, with the function's result for its input. In this process, `threads` work at once.

    With a Ray `address`, items are taken only a few ahead of the results that are asked for. The function and
    the inputs are pickled, and run again where a worker dies. While the results are being read, `sys.stdout`
    is standard error: open any output before asking for the first.
    """
    if address is None and threads > 1:
        yield from _on_threads(function, items, input_of, threads)
        return
    if address is None:
        yield from ((item, function(input_of(item))) for item in items)
        return
    with default_variable("RAY_USAGE_STATS_ENABLED", "0"), _connected(address) as ray:
        chosen = current_settings()
        cpus = chosen.threads or min([_CPUS_A_WORKER, *_node_cpus(ray)])
        if cpus > max(_node_cpus(ray), default=cpus):
            raise ClusterError(f"no node at {address} has the {cpus} CPUs that ALIGNER_THREADS asks for")
        on_gpu = chosen.device == "cuda"
        task = ray.remote(num_cpus=cpus, num_gpus=int(on_gpu), max_retries=_RETRIES, max_calls=0)(_work)
        shared, settings = ray.put(function), ray.put(WorkerSettings.like_ours(cpus))
        pending: deque[tuple[Item, Any]] = deque()
        for item in items:
            pending.append((item, task.remote(shared, input_of(item), settings)))
            # Counted each time, as a cluster may grow.
            if len(pending) > _TASKS_A_WORKER * sum(count // cpus for count in _node_cpus(ray)) + 1:
                yield _result(ray, *pending.popleft())
        while pending:
            yield _result(ray, *pending.popleft())


def call(function: Callable[[], Result], address: str) -> Result:
    """The function's result, from one of the cluster's workers."""
    [(_, result)] = ordered_map(operator.call, [function], lambda each: each, address)
    return cast(Result, result)


def _on_threads(
    function: Callable[[Any], Result], items: Iterable[Item], input_of: Callable[[Item], object], threads: int
) -> Iterator[tuple[Item, Result]]:
    pool = ThreadPoolExecutor(threads)
    pending: deque[tuple[Item, Future[Result]]] = deque()
    try:
        for item in items:
            pending.append((item, pool.submit(function, input_of(item))))
            if len(pending) > threads:
                oldest, result = pending.popleft()
                yield oldest, result.result()
        yield from ((item, result.result()) for item, result in pending)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _work(function: Callable[[Item], Result], item: Item, settings: WorkerSettings) -> Result:
    # A worker outlives its task, so a model that it has loaded serves the next one.
    settings.apply()
    return function(item)


def _result(ray: Any, item: Item, reference: Any) -> tuple[Item, Any]:
    try:
        return item, ray.get(reference)
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None)
        if isinstance(cause, AlignerError):
            raise cause from None
        raise ClusterError(f"a task failed on the Ray cluster: {error}") from error


def _node_cpus(ray: Any) -> list[int]:
    counts = (int(node["Resources"].get("CPU", 0)) for node in ray.nodes() if node["Alive"])
    return [count for count in counts if count]


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    if address != "auto":
        _knock(address)
    try:
        import ray
    except ImportError:
        raise ClusterError("running on a cluster needs Ray: pip install ray") from None
    if address.startswith("ray://") and not find_spec("grpc"):
        raise ClusterError("a ray:// address needs Ray's client: pip install 'ray[client]'")
    # Ray announces a worker's death on standard output, where it would land among the data.
    with redirect_stdout(sys.stderr):
        if ray.is_initialized():
            yield ray
            return
        try:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ConnectionError, ImportError, RuntimeError, ValueError) as error:
            raise ClusterError(f"cannot join the Ray cluster at {address}: {error}") from error
        try:
            yield ray
        finally:
            ray.shutdown()


def _knock(address: str) -> None:
    """Ray itself would try a dead address for minutes, and take `local` as a wish for a new cluster."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise InputError(f"a Ray address is HOST:PORT, ray://HOST:PORT or auto, not {address!r}")
    try:
        socket.create_connection((host, port), _SECONDS_TO_ANSWER).close()
    except OSError as error:
        raise ClusterError(f"no Ray cluster answers at {address}: {error.strerror or error}") from None
