"""The functions and values that a Python function names."""

import inspect
import sysconfig
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

_MOST_FUNCTIONS = 60
_LIBRARY_FOLDERS = tuple(sysconfig.get_paths()[name] for name in ("stdlib", "purelib", "platlib"))


def plain_function(function: Any) -> Any:
    """Return the Python function inside a decorator, a partial, a method or a callable object."""
    function = inspect.unwrap(getattr(function, "func", function))
    function = getattr(function, "__func__", function)
    return function if isinstance(function, FunctionType) else vars(type(function)).get("__call__")


def is_users(code: CodeType) -> bool:
    return not code.co_filename.startswith(_LIBRARY_FOLDERS)


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def referred_to(function: FunctionType) -> Iterator[Any]:
    names = [name for code in nested_code(function.__code__) for name in code.co_names]
    for name in names:
        value = function.__globals__.get(name)
        yield value
        if isinstance(value, ModuleType | type):
            yield from (vars(value).get(attribute) for attribute in names)
    yield from function.__defaults__ or ()
    yield from (function.__kwdefaults__ or {}).values()
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # The variable has no value yet.
            continue


def reachable(port: Callable[..., Any]) -> list[FunctionType]:
    """Return the port and the helpers that it names: the user's own, or those of a library port's module."""
    found = [first] if isinstance(first := plain_function(port), FunctionType) else []
    for function in found:
        for value in referred_to(function):
            helper = inspect.unwrap(value) if isinstance(value, FunctionType) else None
            if isinstance(helper, FunctionType) and helper not in found and len(found) < _MOST_FUNCTIONS:
                is_same_project = is_users(helper.__code__) and not helper.__module__.startswith("errmetrics")
                if is_same_project or helper.__module__ == first.__module__:
                    found.append(helper)
    return found
