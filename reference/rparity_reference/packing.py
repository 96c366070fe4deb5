"""R values to and from R's binary serialization format 2, which R reads and writes at memory speed.

The format is described in "R Internals", under "Serialization Formats". Both ends run on one machine, so
numbers keep its byte order.
"""

import math
import struct
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from rparity_fixtures import NA, RValue
from rparity_fixtures.value import NULL, RType

_CODES: dict[RType, int] = {"logical": 10, "integer": 13, "double": 14, "character": 16, "list": 19}
_TYPES = {code: name for name, code in _CODES.items()}
_NA_INTEGER = -(2**31)
_SYMBOL, _PAIRLIST, _STRING, _NULL, _REFERENCE = 1, 2, 9, 254, 255
_IS_OBJECT, _HAS_ATTRIBUTES, _HAS_TAG, _IS_LATIN1, _IS_UTF8 = 1 << 8, 1 << 9, 1 << 10, 1 << 14, 1 << 15
_ONE, _TWO = struct.Struct("=i"), struct.Struct("=2i")
_HEADER = b"B\n" + struct.pack("=3i", 2, 0x020300, 0x020300)


def _string(text: str | None) -> bytes:
    if text is None:
        return _TWO.pack(_STRING, -1)
    encoded = text.encode(errors="backslashreplace")
    return _TWO.pack(_STRING | _IS_UTF8, len(encoded)) + encoded


def _tag(name: str) -> bytes:
    return _TWO.pack(_PAIRLIST | _HAS_TAG, _SYMBOL) + _string(name)


@lru_cache(maxsize=256)
def _names(names: tuple[str, ...]) -> bytes:
    """Return a list's `names` attribute. "..1" and its like stand for no name."""
    labels = b"".join(_string("" if name[:2] == ".." and name[2:].isdigit() else name) for name in names)
    return _tag("names") + _TWO.pack(_CODES["character"], len(names)) + labels + _ONE.pack(_NULL)


def _add_value(parts: list[Any], value: RValue) -> None:
    if value.type not in _CODES:
        parts.append(_ONE.pack(_NULL))
        return
    flags, values = _CODES[value.type], value.values
    if value.attributes:
        flags |= _HAS_ATTRIBUTES | (_IS_OBJECT if "class" in value.attributes else 0)
    parts.append(_TWO.pack(flags, len(values)))
    if value.type == "double":
        parts.append(values)
    elif value.type == "character":
        parts += map(_string, values)
    elif value.type == "list":
        for member in values:
            _add_value(parts, member)
    else:
        parts.append(np.where(np.isnan(values), _NA_INTEGER, values).astype(np.int32))
    if value.attributes:
        for name in sorted(value.attributes):  # So that R sees one order, however the value was made.
            parts.append(_tag(name))
            _add_value(parts, value.attributes[name])
        parts.append(_ONE.pack(_NULL))


def _add(parts: list[Any], item: Any) -> None:
    if isinstance(item, RValue):
        _add_value(parts, item)
    elif isinstance(item, Mapping):
        parts.append(_TWO.pack(_CODES["list"] | _HAS_ATTRIBUTES, len(item)))
        for member in item.values():
            _add(parts, member)
        parts.append(_names(tuple(item)))
    elif isinstance(item, list):
        parts.append(_TWO.pack(_CODES["list"], len(item)))
        for member in item:
            _add(parts, member)
    else:
        _add_value(parts, NULL if item is None else RValue.of_option(item))


def pack(item: Any) -> bytes:
    """Write an RValue, or plain data: a dict or a list is a list, a tuple a vector, and None is NULL."""
    parts: list[Any] = [_HEADER]
    _add(parts, item)
    return b"".join(parts)


class _Reader:
    def __init__(self, packed: bytes) -> None:
        self._packed, self._at = packed, len(_HEADER)
        self._symbols: list[str] = []

    def _integer(self) -> int:
        self._at += 4
        return _ONE.unpack_from(self._packed, self._at - 4)[0]  # type: ignore[no-any-return]

    def _string(self) -> str | None:
        flags, length = _TWO.unpack_from(self._packed, self._at)
        start = self._at + 8
        self._at = start + max(length, 0)
        if length < 0:
            return None
        return self._packed[start : self._at].decode(
            "latin-1" if flags & _IS_LATIN1 else "utf-8", "backslashreplace"
        )

    def _symbol(self) -> str:
        flags = self._integer()
        if flags & 0xFF == _REFERENCE:
            return self._symbols[(flags >> 8) - 1]
        self._symbols.append(self._string() or "")
        return self._symbols[-1]

    def _numbers(self, dtype: str, length: int) -> Any:
        """Every NA and every NaN gets one bit pattern, so that equal values have equal digests."""
        stored = np.frombuffer(self._packed, dtype, length, self._at)
        self._at += stored.nbytes
        numbers = stored.astype(np.float64)
        gaps = stored == _NA_INTEGER if dtype == "i4" else stored != stored
        if gaps.any():
            is_na = dtype == "i4" or numbers.view(np.uint64)[gaps] & 0xFFFFFFFF == 1954
            numbers[gaps] = np.where(is_na, NA, math.nan)
        numbers.setflags(write=False)
        return numbers

    def value(self) -> RValue:
        flags = self._integer()
        if flags & 0xFF == _NULL:
            return NULL
        type_, length = _TYPES[flags & 0xFF], self._integer()
        if type_ in ("list", "character"):
            read = self.value if type_ == "list" else self._string
            values = tuple([read() for _ in range(length)])
        else:
            values = self._numbers("f8" if type_ == "double" else "i4", length)
        attributes = {}
        while flags & _HAS_ATTRIBUTES and self._integer() & 0xFF != _NULL:
            name = self._symbol()
            attributes[name] = self.value()
        if "rparity_other" in attributes:
            return RValue("other", values)
        return RValue(type_, values, attributes=attributes)


def unpack(packed: bytes) -> RValue:
    """Read what values.R's `portable` has let through."""
    return _Reader(packed).value()


def fields(named_list: RValue) -> dict[str, RValue]:
    return dict(zip(named_list.names, named_list.values, strict=True))
