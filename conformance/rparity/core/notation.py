"""Write numbers, inputs and outcomes for people."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from rparity_fixtures import Arguments, Outcome, RValue
from rparity_fixtures.classes import frequency, labels, row_count
from rparity_fixtures.value import encode_number

_MOST_VALUES = 8
_OF_LONG_RESULTS = 3
_LONGEST_LINE, _LONGEST_MESSAGE = 70, 200
_EXACT = 17  # As many digits as a number needs to be read back as itself.
_DIGITS = (6, 8, 10, 12, 14, _EXACT)


def number(value: float | str, digits: int = 6) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    encoded = encode_number(value)
    if isinstance(encoded, str):
        return encoded
    unsigned = float(encoded) + 0.0  # Minus zero is written as 0.
    return repr(unsigned).removesuffix(".0") if digits >= _EXACT else f"{unsigned:.{digits}g}"


def option_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"c({','.join(map(option_text, value))})"
    return str(value).upper() if isinstance(value, bool) else str(value)


def r_literal(value: Any) -> str:
    """Write an option as it is typed in R."""
    if isinstance(value, list | tuple):
        return f"c({', '.join(map(r_literal, value))})"
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else option_text(value)


def _time(value: float, is_date: bool) -> str:
    if not abs(value) < 1e12:
        return "NA"
    moment = np.datetime64(int(value // 1), "D") if is_date else np.datetime64(round(value * 1e6), "us")
    return str(np.datetime_as_string(moment, "auto")).replace("T", " ")


def entry_texts(vector: RValue, digits: int = 6, quoted: bool = True, part: slice = slice(None)) -> list[str]:
    """Write each entry of a vector. Unless `quoted`, text is bare and NaN is written as NA, as in names."""
    if vector.type == "list":
        return [value(member, digits) for member in vector.values[part]]
    if vector.is_factor or not vector.is_numeric:
        texts = labels(vector.holding(vector.values[part]))
        return ["NA" if text is None else number(text) if quoted else text for text in texts]
    numbers = vector.values[part].tolist()
    if vector.is_time:
        return [_time(entry, "Date" in vector.classes) for entry in numbers]
    if vector.type == "logical":
        return [option_text(bool(entry)) if entry == entry else "NA" for entry in numbers]
    return [number(entry, digits) if quoted or entry == entry else "NA" for entry in numbers]


def _listed(first: Sequence[str], count: int) -> str:
    return f"[{', '.join(first)}{f', … {count} values' if count > len(first) else ''}]"


def value(given: RValue, digits: int = _EXACT) -> str:
    """Write an argument, with what it is if that is more than a vector."""
    if given.type == "null":
        return "NULL"
    entries = entry_texts(given, digits, part=slice(_MOST_VALUES))
    if given.names:
        entries = [
            f"{name} = {entry}" if name else entry for name, entry in zip(given.names, entries, strict=False)
        ]
    if given.scalar:
        return entries[0]
    listed = _listed(entries, len(given))
    if given.is_frame:
        return f"data.frame({listed[1:-1]})"
    if given.is_factor:
        return f"factor({listed}, levels = {value(given.attributes['levels'])})"
    if given.dim:
        return f"{shape(given)} {listed}"
    if per_unit := frequency(given):
        return f"{given.classes[-1] if given.classes else 'ts'}({listed}, frequency = {per_unit:g})"
    return listed


def kind(given: RValue) -> str:
    if given.is_time:
        return "dates"
    return "text" if given.is_factor or given.type == "character" else "numbers"


def shape(given: RValue) -> str:
    if given.is_frame:
        return f"a table of {counted(row_count(given), 'row')} and {counted(len(given), 'column')}"
    if given.type == "list":
        sizes = _listed([str(len(member)) for member in given.values[:_MOST_VALUES]], len(given))
        return f"a list with parts of length {sizes[1:-1]}"
    if given.type in ("null", "other"):
        return f"a {given.values[0]}" if given.values else "nothing"
    return (
        f"a {' × '.join(map(str, given.dim))} array" if len(given.dim) > 1 else counted(len(given), "value")
    )


def inputs(arguments: Arguments) -> str:
    return ", ".join(
        value(given) if name.startswith("..") else f"{name} = {value(given)}"
        for name, given in arguments.items()
    )


def one_line(text: str, longest: int = _LONGEST_LINE) -> str:
    text = re.sub(r"\s+", " ", text[: 10 * longest]).strip()
    return text if len(text) <= longest else text[: longest - 1].rstrip() + "…"


def outcome(result: Outcome, digits: int = 6, message: bool = True, start: int = 0) -> str:
    """Write an outcome, from its value at `start`; an error's text is left out unless `message`."""
    if result.error is not None:
        if result.fault:
            return one_line(result.error)
        return f"error ({one_line(result.error, _LONGEST_MESSAGE)})" if message else "error"
    if result.value.type in ("null", "other") or (result.value.is_frame and row_count(result.value) != 1):
        return shape(result.value)
    values = result.values
    part = slice(start, start + (_MOST_VALUES if len(values) <= _MOST_VALUES else _OF_LONG_RESULTS))
    if result.value.is_time:
        entries = entry_texts(result.value, part=part)
    else:
        entries = [number(entry, digits) for entry in values[part]]
    if names := result.names:
        entries = [f"{name} = {entry}" for name, entry in zip(names[start:], entries, strict=False)]
    if start:
        return _listed([f"… from position {start + 1}: {entries[0]}", *entries[1:]], len(values))
    return entries[0] if len(values) == 1 else _listed(entries, len(values))


def contents(result: Outcome, digits: int) -> str:
    """Write an outcome, with the cells of a table where `outcome` gives only its shape."""
    if result.error is None and result.value.is_frame:
        return value(result.value, digits)
    return outcome(result, digits)


def contrast(first: Outcome, second: Outcome, message: bool = True) -> tuple[str, str]:
    """Write two outcomes with enough digits, and from far enough in, to show that they differ."""
    ones, others = first.values, second.values
    for digits in _DIGITS:
        pairs = zip(ones, others, strict=False)
        place = next((i for i, (x, y) in enumerate(pairs) if number(x, digits) != number(y, digits)), None)
        start = place if place and place >= _OF_LONG_RESULTS and len(ones) > _MOST_VALUES else 0
        texts = outcome(first, digits, message, start), outcome(second, digits, message, start)
        if place is not None or len(ones) != len(others):
            return texts
    return outcome(first, message=message), outcome(second, message=message)


def contrast_entries(first: RValue, second: RValue, place: int) -> tuple[str, str]:
    """Write the entry at `place` of two vectors, with enough digits to show that they differ."""
    for digits in _DIGITS:
        [one], [other] = (entry_texts(side, digits, part=slice(place, place + 1)) for side in (first, second))
        if one != other:
            break
    return one, other


def contrast_labels(first: Sequence[str], second: Sequence[str]) -> tuple[str, str]:
    """Write two lists of labels, from far enough in to show that they differ."""
    same = next((place for place, (x, y) in enumerate(zip(first, second, strict=False)) if x != y), None)
    start = max((min(len(first), len(second)) if same is None else same) - _MOST_VALUES + 2, 0)

    def listed(side: Sequence[str]) -> str:
        shown = [*(["…"] if start else []), *side[start : start + _MOST_VALUES]]
        return f"[{'; '.join(shown)}{'; …' if len(side) > start + _MOST_VALUES else ''}]"

    return listed(first), listed(second)


def plain_name(name: str) -> str:
    """Return what an R name and its Python spelling have in common."""
    return name.replace(".", "_").lower()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith(('ch', 'ss')) else 's'}"
