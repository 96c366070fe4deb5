"""Run a function over fixed slices, so that results never depend on the number of threads."""

import os
from collections.abc import Callable, Sequence
from contextvars import copy_context
from typing import Any, TypeVar

S = TypeVar("S")
T = TypeVar("T")

BLOCK = 65_536  # 512 kB of doubles: a block and its temporaries stay in a core's cache.
_THREADED_FROM = 1_000_000
_MOST_THREADS = 4  # Memory bandwidth, not arithmetic, is the limit.


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


def share_size(length: int) -> int:
    """Return the step that gives each thread one slice, for work whose result cannot depend on the slices."""
    return -(-length // thread_count()) if length >= _THREADED_FROM else length


def map_threaded(function: Callable[[S], T], items: Sequence[S], values: int) -> list[T]:
    """Return `function` of each item, in order. Threads share the work if it covers enough `values`."""
    helpers = min(thread_count(), len(items)) - 1 if values >= _THREADED_FROM else 0
    if helpers < 1:
        return [function(item) for item in items]
    results: list[Any] = [None] * len(items)
    waiting = iter(range(len(items)))  # Shared, so that a thread which is held up takes fewer.

    def work() -> None:
        for index in waiting:
            results[index] = function(items[index])

    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(helpers) as pool:
        # The context carries NumPy's error state to each thread.
        futures = [pool.submit(copy_context().run, work) for _ in range(helpers)]
        work()
    for future in futures:
        future.result()
    return results


def map_slices(function: Callable[[slice], T], length: int, step: int = BLOCK) -> list[T]:
    """Return `function` of each `step`-long slice of `range(length)`, in order."""
    return map_threaded(lambda start: function(slice(start, start + step)), range(0, length, step), length)
