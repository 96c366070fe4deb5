"""A progress bar on standard error, for runs that turn out to be long."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 2.0


def tracked(items: Iterable[T], doing: str, total: int | None = None) -> Iterator[T]:
    """Yield `items`. The bar, and its import, wait until the work has taken a while."""
    total = len(items) if isinstance(items, Sized) else total
    remaining, started = iter(items), time.monotonic()
    for done, item in enumerate(remaining, start=1):
        yield item
        if done != total and time.monotonic() - started > _QUIET_SECONDS:
            from tqdm import tqdm

            on_screen = sys.stderr.isatty()
            yield from tqdm(
                remaining, doing, total, not on_screen, initial=done, mininterval=0.2 if on_screen else 10
            )
