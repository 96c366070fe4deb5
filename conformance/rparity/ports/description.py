"""What can be told of a Python function without calling it: its parameters, its constants and its lines."""

import dis
import inspect
import math
import re
import sysconfig
from collections.abc import Callable, Iterator
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from rparity.core.to_python import Container

_MOST_FUNCTIONS = 60
_COMMONEST = (0, 1, 2, -1, 100)
_LIBRARY_FOLDERS = tuple(sysconfig.get_paths()[name] for name in ("stdlib", "purelib", "platlib"))


class Parameter(NamedTuple):
    name: str
    kind: str  # As inspect.Parameter names it.
    required: bool
    default: Any = None  # If it is a boolean, a number or text.
    container: Container | None = None  # What its annotation asks for.


class Description(NamedTuple):
    parameters: list[Parameter]
    constants: list[float]


def _container(annotation: Any, function: Any) -> Container | None:
    """Annotations may be text, so they are read as text."""
    written = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    if annotation is inspect.Parameter.empty or re.search(r"ndarray|NDArray|ArrayLike|Categorical", written):
        return None
    if found := re.search(r"([\w.]*?)\.?\b(Series|DataFrame)\b", written):
        meant = getattr(function, "__globals__", {}).get(found[1].partition(".")[0] or found[2])
        origin = meant.__name__ if isinstance(meant, ModuleType) else getattr(meant, "__module__", found[1])
        return "polars" if str(origin).partition(".")[0] in ("polars", "pl") else "series"
    return "lists" if re.search(r"\b(list|List|Sequence)\b", written) else None


def _parameters(function: Callable[..., Any]) -> list[Parameter]:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Written in C, with no signature.
        return [Parameter("args", "VAR_POSITIONAL", False)]
    return [
        Parameter(
            p.name,
            p.kind.name,
            p.default is p.empty and "VAR" not in p.kind.name,
            p.default if type(p.default) in (bool, int, float, str) else None,
            _container(p.annotation, _plain(function)),
        )
        for p in parameters
    ]


def _plain(function: Any) -> Any:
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


def _referred_to(function: FunctionType) -> Iterator[Any]:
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
    found = [first] if isinstance(first := _plain(port), FunctionType) else []
    for function in found:
        for value in _referred_to(function):
            helper = inspect.unwrap(value) if isinstance(value, FunctionType) else None
            if isinstance(helper, FunctionType) and helper not in found and len(found) < _MOST_FUNCTIONS:
                is_same_project = is_users(helper.__code__) and not helper.__module__.startswith("errmetrics")
                if is_same_project or helper.__module__ == first.__module__:
                    found.append(helper)
    return found


def _numbers(value: Any, depth: int = 2) -> Iterator[float]:
    if isinstance(value, int | float) and not isinstance(value, bool):
        if abs(value) < 1e300 and math.isfinite(value):
            yield float(value)
    elif isinstance(value, tuple | list | frozenset | dict) and len(value) <= 20 and depth:
        if isinstance(value, frozenset):
            value = sorted(value, key=repr)
        for item in value.values() if isinstance(value, dict) else value:
            yield from _numbers(item, depth - 1)


def _constants(functions: list[FunctionType]) -> list[float]:
    """Return the numbers in the code, those that it compares with first. The commonest need that."""
    compared: list[float] = []
    others: list[float] = []
    for function in functions:
        for code in nested_code(function.__code__):
            instructions = list(dis.get_instructions(code))
            for instruction, following in pairwise(instructions):
                if instruction.opname in ("LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST"):
                    found = compared if following.opname == "COMPARE_OP" else others
                    found += _numbers(instruction.argval)
        others += [
            number
            for value in _referred_to(function)
            if not isinstance(value, ModuleType)
            for number in _numbers(value)
        ]
    rare = [number for number in others if number not in _COMMONEST]
    return sorted(dict.fromkeys([*compared, *rare]), key=_COMMONEST.__contains__)


def describe(function: Callable[..., Any]) -> Description:
    return Description(_parameters(function), _constants(reachable(function)))
