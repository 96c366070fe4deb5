"""The interpreters that ports run in. This module is light, so that one can start before NumPy is loaded."""

import os
from typing import Self

from rparity_reference.child import Child


def new_host() -> Child:
    return Child("rparity.ports.worker", os.environ)


class Hosts:
    """Keeps one interpreter ready. Ports from one module take turns in it, and so share their imports."""

    def __init__(self) -> None:
        self._idle: Child | None = new_host()
        self._used_by: str | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._idle:
            self._idle.close()

    def take(self, module: str) -> Child:
        idle, self._idle = self._idle, None
        if idle and self._used_by in (None, module):
            return idle
        if idle:
            idle.close()
        return new_host()

    def give_back(self, host: Child, module: str) -> None:
        self._idle, self._used_by = host, module
