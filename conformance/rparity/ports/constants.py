"""The numbers and short texts in a port's code."""

import dis
import linecache
from collections.abc import Iterator, Sequence
from itertools import pairwise
from types import CodeType, FunctionType
from typing import Any, Literal, NamedTuple

from rparity.core.study import COMMONEST
from rparity.ports.reach import is_users, nested_code, referred_to

_LONGEST_TEXT = 25
_MOST_MEMBERS = 20
_LOADS = ("LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST")
_ARITHMETIC = ("+", "-", "*", "/", "**")

_Use = Literal["compared", "computed with", "other"]


class Constants(NamedTuple):
    every: list[float]  # Those that are likeliest to be limits come first.
    limits: list[float]  # Those of the user's own code that may matter on some inputs and not on others.
    texts: list[str]  # Those of the user's own code that may be labels or dates.


def _members(value: Any, depth: int = 2) -> Iterator[Any]:
    """Yield a value, or else what a short collection holds."""
    if not isinstance(value, tuple | list | set | frozenset | dict):
        yield value
    elif len(value) <= _MOST_MEMBERS and depth:
        items = [*value, *value.values()] if isinstance(value, dict) else value
        for item in sorted(items, key=repr) if isinstance(items, set | frozenset) else items:
            yield from _members(item, depth - 1)


def _numbers(value: Any) -> list[float]:
    numbers = (
        item for item in _members(value) if isinstance(item, int | float) and not isinstance(item, bool)
    )
    return [float(number) for number in numbers if abs(number) < 1e300]


def _span(instruction: dis.Instruction) -> tuple[tuple[int, int], tuple[int, int]]:
    """Return the line and column at which its expression starts, and those at which it ends."""
    line, end_line, column, end_column = (place or 0 for place in instruction.positions or (0, 0, 0, 0))
    return (line, column), (end_line, end_column)


def _written_in(code: CodeType) -> Iterator[tuple[float, _Use]]:
    steps = list(dis.get_instructions(code))
    sums = [
        _span(step)
        for step in steps
        if step.opname == "BINARY_OP" and step.argrepr.rstrip("=") in _ARITHMETIC
    ]
    tests = [_span(step) for step in steps if step.opname == "COMPARE_OP"]
    for step, following in pairwise(steps):
        if step.opname not in _LOADS:
            continue
        start, end = _span(step)
        is_operand = any(start == first or end == last for first, last in sums)
        is_in_test = any(first <= start and end <= last for first, last in tests)
        use: _Use = "computed with" if is_operand and not is_in_test else "other"
        if following.opname == "COMPARE_OP":
            use = "compared"
        yield from ((number, use) for number in _numbers(step.argval))


def _uses(function: FunctionType) -> Iterator[tuple[float, _Use]]:
    """The commonest numbers count only where they are compared."""
    written = [use for code in nested_code(function.__code__) for use in _written_in(code)]
    written += [(number, "other") for value in referred_to(function) for number in _numbers(value)]
    return ((number, use) for number, use in written if use == "compared" or number not in COMMONEST)


def _texts_in(value: Any) -> list[str]:
    return [item for item in _members(value) if isinstance(item, str) and 0 < len(item) <= _LONGEST_TEXT]


def _texts(function: FunctionType) -> Iterator[str]:
    """Leave out the names of keyword arguments, and messages of errors."""
    for code in nested_code(function.__code__):
        steps = list(dis.get_instructions(code))
        errors = [_span(step) for step in steps if step.opname == "RAISE_VARARGS"]
        for step, following in pairwise(steps):
            start, end = _span(step)
            is_message = any(first <= start and end <= last for first, last in errors)
            if step.opname in _LOADS and following.opname != "CALL_KW" and not is_message:
                yield from _texts_in(step.argval)
    # A global that the file does not spell out may be a secret, and a recording must not hold that.
    source = "".join(linecache.getlines(function.__code__.co_filename))
    yield from (text for value in referred_to(function) for text in _texts_in(value) if text in source)


def constants_of(functions: Sequence[FunctionType]) -> Constants:
    found = [(number, use, is_users(own.__code__)) for own in functions for number, use in _uses(own)]
    found.sort(key=lambda item: (item[0] in COMMONEST, item[1] != "compared", item[1] == "computed with"))
    limits = (number for number, use, is_own in found if is_own and use != "computed with")
    texts = (text for own in functions if is_users(own.__code__) for text in _texts(own))
    return Constants(
        list(dict.fromkeys(number for number, _, _ in found)),
        list(dict.fromkeys(limits)),
        list(dict.fromkeys(texts)),
    )
