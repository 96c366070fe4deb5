"""Write numbers, inputs and outcomes for people."""

import re
from collections.abc import Sequence
from typing import Any

from rparity_fixtures import Arguments, Outcome, RValue
from rparity_fixtures.value import encode_number

_MOST_VALUES = 8
_OF_LONG_RESULTS = 3
_LONGEST_MESSAGE = 70


def number(value: float | str, digits: int = 6) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    encoded = encode_number(value)
    return encoded if isinstance(encoded, str) else f"{encoded + 0.0:.{digits}g}"


def option_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"c({','.join(map(option_text, value))})"
    return str(value).upper() if isinstance(value, bool) else str(value)


def _listed(first: Sequence[str], count: int) -> str:
    return f"[{', '.join(first)}{f', … {count} values' if count > len(first) else ''}]"


def vector(values: RValue) -> str:
    def entry(value: Any) -> str:
        if isinstance(value, RValue):
            return vector(value)
        if value is None:
            return "NA"
        return option_text(bool(value)) if values.type == "logical" and value == value else number(value, 15)

    entries = [entry(value) for value in values.values[:_MOST_VALUES]]
    return entries[0] if values.scalar else _listed(entries, len(values))


def inputs(arguments: Arguments) -> str:
    return ", ".join(
        vector(values) if name.startswith("..") else f"{name} = {vector(values)}"
        for name, values in arguments.items()
    )


def one_line(text: str, longest: int = _LONGEST_MESSAGE) -> str:
    text = re.sub(r"\s+", " ", text[: 10 * longest]).strip()
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def outcome(result: Outcome, digits: int = 6, message: bool = True, start: int = 0) -> str:
    """Write an outcome, from its value at `start`; an error's text is left out unless `message`."""
    if result.error is not None:
        if result.fault:
            return one_line(result.error)
        return f"error ({one_line(result.error)})" if message else "error"
    shown = _MOST_VALUES if len(result.values) <= _MOST_VALUES else _OF_LONG_RESULTS
    entries = [number(value, digits) for value in result.values[start : start + shown]]
    if result.names:
        entries = [f"{name} = {entry}" for name, entry in zip(result.names[start:], entries, strict=False)]
    if start:
        return _listed([f"… from position {start + 1}: {entries[0]}", *entries[1:]], len(result.values))
    return entries[0] if len(result.values) == 1 else _listed(entries, len(result.values))


def contrast(first: Outcome, second: Outcome, message: bool = True) -> tuple[str, str]:
    """Write two outcomes with enough digits, and from far enough in, to show that they differ."""
    for digits in (6, 10, 17):
        pairs = zip(first.values, second.values, strict=False)
        place = next((i for i, (x, y) in enumerate(pairs) if number(x, digits) != number(y, digits)), None)
        start = place if place and place >= _OF_LONG_RESULTS and len(first.values) > _MOST_VALUES else 0
        texts = outcome(first, digits, message, start), outcome(second, digits, message, start)
        if texts[0] != texts[1]:
            return texts
    return outcome(first, message=message), outcome(second, message=message)


def plain_name(name: str) -> str:
    """Return what an R name and its Python spelling have in common."""
    return name.replace(".", "_").lower()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"
