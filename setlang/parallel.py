"""Spreads array work, which releases the GIL, over the cores."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import ContextVar
from functools import cache, cached_property
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from setlang import deadline

Item = TypeVar("Item")
Result = TypeVar("Result")

# A scan is bound by memory well before this many threads.
_CORES = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

# A cluster's worker lowers this to the one thread that it was given.
threads: ContextVar[int] = ContextVar("threads", default=_CORES)


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    # One for each process, because threads do not survive a fork.
    return ThreadPoolExecutor(_CORES, thread_name_prefix="setlang")


class _OneBlasThread:
    """Holds BLAS to one thread while any thread is inside.

    Its own threads spin between calls. Beside ours, or on a busy machine, that made queries six times slower.
    """

    def __init__(self) -> None:
        self._lock, self._inside = threading.Lock(), 0

    @cached_property
    def _libraries(self) -> list[Any]:
        return list(ThreadpoolController().select(user_api="blas").lib_controllers)

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._counts = [library.num_threads for library in self._libraries]
                for library in self._libraries:
                    library.set_num_threads(1)
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            for library, count in zip(self._libraries, () if self._inside else self._counts):
                library.set_num_threads(count)


one_blas_thread = _OneBlasThread()


def parallel_map(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`map`, in order. The caller works too, so calls can nest, and Ctrl-C or a timeout stops the helpers."""

    def in_time(item: Item) -> Result:
        deadline.check()
        return function(item)

    helpers = min(threads.get(), len(items)) - 1
    if helpers < 1:
        return [in_time(item) for item in items]
    results: dict[int, Result] = {}
    remaining = iter(range(len(items)))

    def work() -> None:
        try:
            for index in remaining:
                results[index] = in_time(items[index])
        finally:
            for _ in remaining:
                pass

    with one_blas_thread:
        futures = [_pool(os.getpid()).submit(work) for _ in range(helpers)]
        try:
            work()
        finally:
            started = [future for future in futures if not future.cancel()]
            wait(started)
    for future in started:
        future.result()
    return [results[index] for index in range(len(items))]


def slices(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]
