"""Running batches of work in order, on this machine's cores or on a Dask cluster."""

from __future__ import annotations

import os
import pickle
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Self, TypeVar

from classifier import extras
from classifier.errors import Advice, IllegalArgumentException, Setting

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_In = TypeVar("_In")
_Out = TypeVar("_Out")

# A batch that takes less than this is not worth sending to another process.
_MIN_BATCH_SECONDS = 0.008
# Batches under way for each worker: enough to keep it busy, few enough to bound memory.
_BACKLOG = 3
# Windows cannot wait on more processes than this.
_MAX_WORKERS = 61
# Long enough for a scheduler that is just starting.
_CONNECT_TIMEOUT_SECONDS = 10


class Workers:
    """Where batches run: on the cluster at `scheduler`, else on up to `cores` local processes.

    Use it in a `with` block. Answers and their order are the same wherever they are worked out.
    """

    def __init__(self, scheduler: str | None = None, cores: int | None = None) -> None:
        """Raises IllegalArgumentException if there is no cluster at the address."""
        self._cores = cores or usable_cores()
        self._open = ExitStack()
        self._cluster = self._open.enter_context(_connect(scheduler)) if scheduler else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._open.close()

    @property
    def is_cluster(self) -> bool:
        return self._cluster is not None

    def map(self, function: Callable[[_In], _Out], batches: Iterable[_In]) -> Iterator[_Out]:
        """The function's result for each batch, lazily. The function travels only once."""
        if self._cluster is None:
            return self._map_here(function, iter(batches))
        threads = sum(self._cluster.nthreads().values())
        if not threads:
            raise IllegalArgumentException("the Dask cluster has no workers; start some first")
        # As a task's result, unlike scattered data, it is made again if its worker dies.
        sent = self._cluster.submit(_identity, function, pure=False)
        executor = self._cluster.get_executor(pure=False)
        # Packed, a batch is one value to Dask, which would otherwise inspect everything in it.
        packed = _in_order(executor, _call_packed, map(pickle.dumps, batches), threads, sent)
        return map(pickle.loads, packed)

    def _map_here(self, function: Callable[[_In], _Out], batches: Iterator[_In]) -> Iterator[_Out]:
        for batch in batches:
            started = time.perf_counter()
            result = function(batch)
            slow = time.perf_counter() - started > _MIN_BATCH_SECONDS
            yield result
            if slow and self._cores > 1:
                break
        ahead = list(islice(batches, 2))
        if len(ahead) < 2:
            yield from map(function, ahead)
            return

        import multiprocessing
        from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

        # Forked workers start at once, with the model already in their memory.
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        with ProcessPoolExecutor(self._cores, context, _set_function, (function,)) as executor:
            try:
                yield from _in_order(executor, _call_function, chain(ahead, batches), self._cores)
            except BrokenExecutor as error:
                raise OSError("a worker process was killed; is memory short?") from error


def _in_order(
    executor: Executor,
    task: Callable[..., _Out],
    batches: Iterable[object],
    workers: int,
    *first: object,
) -> Iterator[_Out]:
    pending: deque[Future[_Out]] = deque()
    for batch in batches:
        pending.append(executor.submit(task, *first, batch))
        if len(pending) > _BACKLOG * workers:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def usable_cores() -> int:
    """How many cores this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, _MAX_WORKERS)


def _connect(address: str) -> Any:
    extras.require("dask", "working on a cluster")
    from distributed import Client

    try:
        return Client(address, timeout=_CONNECT_TIMEOUT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise IllegalArgumentException(
            Advice(
                f"no Dask scheduler answers at {address}",
                "check the address, or leave out {}",
                Setting("scheduler"),
            )
        ) from error


_function: Callable[[Any], Any]


def _set_function(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.


def _call_function(batch: Any) -> Any:
    return _function(batch)


def _call_packed(function: Callable[[Any], Any], batch: bytes) -> bytes:
    return pickle.dumps(function(pickle.loads(batch)))


def _identity(value: _In) -> _In:
    return value
