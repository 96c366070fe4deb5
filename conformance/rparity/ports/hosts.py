"""The interpreters that ports run in. This module is light, so that one can start before NumPy is loaded."""

import os
import sys
from collections.abc import Hashable
from typing import Self

from rparity_reference.child import Child


def new_host() -> Child:
    return Child("rparity.ports.worker", os.environ)


def _surroundings() -> tuple[int, dict[str, str], list[str]]:
    """Return a new interpreter's parent and what it inherits, but for what pytest sets for each test."""
    variables = {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}
    return os.getpid(), variables, list(map(os.path.abspath, sys.path))


class Hosts:
    """Keeps one interpreter ready. Ports from one module take turns in it, and so share their imports."""

    def __init__(self) -> None:
        self._idle: Child | None = new_host()
        self._idle.send("import pandas")  # Most ports get Series too, and this is the longest step.
        self._used_by: Hashable = None
        self._started_in = _surroundings()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._idle:
            self._idle.close()
        self._idle = None

    def take(self, module: Hashable) -> Child:
        if self._idle and self._used_by in (None, module) and self._started_in == _surroundings():
            host, self._idle = self._idle, None
            return host
        self.close()
        self._started_in = _surroundings()
        return new_host()

    def give_back(self, host: Child, module: Hashable) -> None:
        self._idle, self._used_by = host, module
