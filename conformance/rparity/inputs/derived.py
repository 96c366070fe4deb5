"""Calls derived from the user's own. They are as private as their source."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np

from rparity.core.case import Case
from rparity.core.times import times_of
from rparity.inputs.candidate import Candidate, Clues, Vector
from rparity.inputs.columns import columns_of, replaced, resized, with_rows
from rparity.inputs.domains import AMOUNTS
from rparity.inputs.invented import MOST_PORT_CONSTANTS, filled, trial_name
from rparity.inputs.labels import at_texts
from rparity.inputs.limits import at_limit, lengths_around
from rparity.inputs.variations import (
    complete_rows,
    number_pair,
    variations,
    varied_columns,
    with_gaps,
    with_other_values,
    with_runs_of_gaps,
)
from rparity_fixtures import Arguments, RValue
from rparity_fixtures.classes import frequency, row_count, text

_MOST_SOURCES = 4
_FEW_ROWS = 24
_MOST_VALUES = 4000  # In one derived call, since its inputs are written into the recording.


def _shape(value: RValue) -> tuple[object, ...]:
    is_seasonal = (frequency(value) or 1) > 1
    return value.type, value.classes, len(value.dim), is_seasonal


def sources(own: Sequence[Case]) -> list[Case]:
    """Choose the cases to derive from: one of each shape of call, and of middling size."""
    by_shape: dict[object, list[Case]] = {}
    for case in own[:5000]:
        kinds = tuple((name, *_shape(value)) for name, value in case.arguments.items())
        by_shape.setdefault((case.private, kinds), []).append(case)
    chosen = [min(cases, key=lambda case: abs(np.log((case.size + 1) / 60))) for cases in by_shape.values()]
    return sorted(chosen, key=lambda case: case.private)[:_MOST_SOURCES]


def cuts(arguments: Arguments) -> Iterator[Arguments]:
    """Yield the call with few rows, and then with more, for a function that needs them."""
    columns = columns_of(arguments)
    rows = max((row_count(column.value) for column in columns), default=0)
    period = max((frequency(column.value) or 0 for column in columns), default=0)
    width = sum(len(column.value) / max(row_count(column.value), 1) for column in columns)
    few = max(_FEW_ROWS, int(min(3.5 * period, 60)))

    def spread(count: int) -> Any:
        """Runs of three rows from all over a table keep its groups, each with more than one row."""
        if count <= few or period:
            return range(min(count, few))
        return (np.linspace(0, count - 3, few // 3).astype(int)[:, None] + np.arange(3)).ravel()

    if rows > few:
        yield with_rows(arguments, spread)
    most = int(_MOST_VALUES / max(width, 1))
    yield arguments if rows <= most else with_rows(arguments, lambda count: range(min(count, max(most, few))))


def _with_column_renamed(arguments: Arguments, parameter: str, column: str) -> Arguments | None:
    """Vary a parameter that names a column: rename the column, and pass its new name."""
    for name, table in arguments.items():
        if table.is_frame and column in table.names:
            renamed = text(f"{own}_2" if own == column else own for own in table.names)
            return {
                **arguments,
                name: table.having({"names": renamed}),
                parameter: RValue.of_option(f"{column}_2"),
            }
    return None


def _with_levels_renamed(arguments: Arguments) -> Iterator[Candidate]:
    """Vary an argument that lists a factor's levels: rename them there, in factors and as columns."""
    factors = [column for column in columns_of(arguments) if column.value.is_factor]
    for name, given in arguments.items():
        levels = given.values if given.type == "character" else None
        listed = {column.path: column.value for column in factors if column.value.texts("levels") == levels}
        if not listed:
            continue
        new = {level: f"{level}_2" for level in given.values}
        changes = {path: value.having({"levels": text(new.values())}) for path, value in listed.items()}
        changed = replaced(arguments, changes) | {name: given.holding(new.values())}
        for key, table in changed.items():
            if table.is_frame:
                changed[key] = table.having({"names": text(new.get(own, own) for own in table.names)})
        yield Candidate(f"{name}-renamed", changed, ("options",))


def _neighbours(value: RValue) -> list[Any]:
    if not value.scalar or not value.is_quantity or not np.isfinite(value.values[0]):
        return []
    plain = value.plain()
    if isinstance(plain, bool):
        return [not plain]
    return [plain + 1, max(plain - 1, 1)] if isinstance(plain, int) else [float(f"{plain * 0.6:.3g}")]


def _with_options(arguments: Arguments, clues: Clues, defaults: dict[str, Any]) -> Iterator[Candidate]:
    columns, tags = varied_columns(arguments, clues.words), ("options",)
    rows = max((row_count(column.value) for column in columns), default=1)
    for name, values in clues.trials.items():
        given = arguments.get(name)
        if given is not None and not given.scalar:
            continue
        current = defaults.get(name) if given is None else given.plain()
        if isinstance(current, str) and (renamed := _with_column_renamed(arguments, name, current)):
            yield Candidate(f"{name}-renamed", renamed, tags)
        if given is not None and name in defaults:
            yield Candidate(
                f"{name}-by-default", {key: value for key, value in arguments.items() if key != name}, tags
            )
        for rank, value in enumerate(dict.fromkeys([*(_neighbours(given) if given else ()), *values])):
            label = trial_name({name: value})
            if isinstance(value, Vector):
                changed = {**arguments, name: filled(value.filling, Random(label), rows, AMOUNTS)}
            else:
                changed = {**arguments, name: RValue.of_option(value)}
            yield Candidate(label, changed, tags)
            if rank == 0 or isinstance(value, bool | str):
                for gap in with_gaps(changed, varied_columns(changed, clues.words)):
                    yield Candidate(
                        f"{label}/{gap.name}", gap.arguments, tags, gap.spare or gap.name != "gaps-in-each"
                    )


def _of_length(arguments: Arguments, count: int, words: frozenset[str]) -> Arguments:
    """Repeat or cut the rows, and move their values so that repeats differ."""
    rows = resized(arguments, count)
    columns = varied_columns(rows, words)
    return with_other_values(rows, columns, Random(count)) if columns else rows


def _has_series(arguments: Arguments) -> bool:
    return any(times_of(value) is not None for value in arguments.values())


def derived(
    arguments: Arguments, clues: Clues, defaults: dict[str, Any], thoroughly: bool
) -> Iterator[Candidate]:
    """Yield variations of one call, the most needed first. Unless `thoroughly`, most of them are spare."""
    yield Candidate("few-rows", arguments)
    complete = complete_rows(arguments, varied_columns(arguments, clues.words))
    lengths = [len(column.value) for column in columns_of(complete)]
    if complete is not arguments and min(lengths, default=0) > 3:
        arguments = complete
        yield Candidate("complete-rows", arguments)
    yield from _with_levels_renamed(arguments)
    yield from _with_options(arguments, clues, defaults)
    if not (columns := varied_columns(arguments, clues.words)):
        return
    for variation in variations(arguments, clues.words):
        if variation.name.startswith("gaps-at-ends") and _has_series(arguments):  # A forecast starts there.
            yield variation._replace(spare=False)
        else:
            is_wanted = thoroughly or variation.name.startswith("gap-in")
            yield variation._replace(spare=variation.spare or not is_wanted)
    for variation in with_runs_of_gaps(arguments, number_pair(columns)):
        yield variation._replace(spare=not thoroughly)
    for number in range(1, 4):
        yield Candidate(
            f"other-values-{number}",
            with_other_values(arguments, columns, Random(number)),
            spare=not thoroughly,
        )
    yield from at_texts(
        arguments, columns, [*clues.labels, *clues.port_labels] if thoroughly else clues.labels
    )
    ports = clues.port_constants[:MOST_PORT_CONSTANTS] if thoroughly else ()
    for limit in (*ports, *clues.constants):
        for count in lengths_around(limit, _MOST_VALUES // len(columns_of(arguments))):
            varied = _of_length(arguments, count, clues.words)
            yield Candidate(f"{count}-rows", varied, spare=not (limit in ports and limit < count < 400))
        yield from at_limit(arguments, columns, limit, spare=limit not in ports)


def spare_variations(arguments: Arguments, words: frozenset[str], seed: str) -> Iterator[Candidate]:
    """Yield variations of one call without end."""
    random, columns = Random(seed), varied_columns(arguments, words)
    for number in range(1, 10**9 if columns else 0):
        changed = with_other_values(arguments, columns, random)
        if number % 3:
            yield Candidate(f"draw-{number}", changed, spare=True)
        else:
            variation = random.choice(list(variations(changed, words, number)))
            yield Candidate(
                f"draw-{number}-{variation.name}", variation.arguments, variation.tags, spare=True
            )
