"""Run a function over fixed slices, so that results never depend on the number of threads."""

import os
from collections.abc import Callable
from typing import TypeVar

import numpy as np

T = TypeVar("T")

BLOCK = 32_768  # 256 kB of doubles: a block and its temporaries stay in a core's cache.
_THREADED_FROM = 1_000_000
_MOST_THREADS = 4  # Memory bandwidth, not arithmetic, is the limit.


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _MOST_THREADS)


def map_slices(function: Callable[[slice], T], length: int, step: int = BLOCK) -> list[T]:
    """Return `function` of each `step`-long slice of `range(length)`, in order."""
    starts = range(0, length, step)

    def work(share: range) -> list[T]:
        with np.errstate(all="ignore"):  # NumPy's error state belongs to the thread.
            return [function(slice(start, start + step)) for start in share]

    threads = min(thread_count(), len(starts)) if length >= _THREADED_FROM else 1
    if threads <= 1:
        return work(starts)
    from concurrent.futures import ThreadPoolExecutor

    size = -(-len(starts) // threads)
    first, *others = (starts[index : index + size] for index in range(0, len(starts), size))
    with ThreadPoolExecutor(len(others)) as pool:
        futures = [pool.submit(work, share) for share in others]
        return work(first) + [result for future in futures for result in future.result()]
