"""Many calls' arguments as one value in R's binary serialization format 2, which R reads at memory speed.

The format is described in "R Internals", under "Serialization Formats". Both ends run on one machine, so
numbers keep its byte order.
"""

import struct
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from rparity_fixtures import Arguments, RValue
from rparity_fixtures.value import RType

R_TYPES: dict[RType, int] = {"logical": 10, "integer": 13, "double": 14, "character": 16, "list": 19}
NA_INTEGER = -(2**31)

_SYMBOL, _PAIRLIST, _STRING, _END = 1, 2, 9, 254
_HAS_ATTRIBUTES, _HAS_TAG, _IS_UTF8 = 1 << 9, 1 << 10, 1 << 15
_one, _two = struct.Struct("=i").pack, struct.Struct("=2i").pack
_HEADER = b"B\n" + struct.pack("=3i", 2, 0x020300, 0x020300)


def _string(text: str | None) -> bytes:
    if text is None:
        return _two(_STRING, -1)
    encoded = text.encode(errors="backslashreplace")
    return _two(_STRING | _IS_UTF8, len(encoded)) + encoded


@cache
def _names(names: tuple[str, ...]) -> bytes:
    """Return a list's `names` attribute. "..1" and its like stand for no name."""
    labels = b"".join(_string("" if name[:2] == ".." and name[2:].isdigit() else name) for name in names)
    tag = _two(_PAIRLIST | _HAS_TAG, _SYMBOL) + _string("names")
    return tag + _two(R_TYPES["character"], len(names)) + labels + _one(_END)


def _add(parts: list[Any], vector: RValue) -> None:
    values = vector.values
    parts.append(_two(R_TYPES[vector.type], len(values)))
    if vector.type == "double":
        parts.append(values)
    elif vector.type == "character":
        parts += map(_string, values)
    elif vector.type == "list":
        for member in values:
            _add(parts, member)
    else:
        parts.append(np.where(np.isnan(values), NA_INTEGER, values).astype(np.int32))


def pack(calls: Sequence[Arguments]) -> bytes:
    """Return a list with one named list of arguments for each call."""
    parts: list[Any] = [_HEADER, _two(R_TYPES["list"], len(calls))]
    for arguments in calls:
        parts.append(_two(R_TYPES["list"] | _HAS_ATTRIBUTES, len(arguments)))
        for vector in arguments.values():
            _add(parts, vector)
        parts.append(_names(tuple(arguments)))
    return b"".join(parts)
