"""Reach a Python library's function without importing the library until it is called."""

import importlib
from collections.abc import Callable
from typing import Any


def imported(module: str, name: str) -> Callable[..., Any]:
    def call(*arguments: Any, **options: Any) -> Any:
        return getattr(importlib.import_module(module), name)(*arguments, **options)

    return call
