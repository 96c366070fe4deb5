"""The user's own cases: from a data file, from fixture files, and from captured calls."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rparity.catalogue.cases import make_cases
from rparity.catalogue.reference import Options
from rparity.core.case import Case, Source
from rparity.core.labels import label_texts
from rparity.core.roles import ROLES, Signature, with_dots_named
from rparity.core.traits import gaps
from rparity.inputs.captured import Captured
from rparity_fixtures import Arguments, CouldNotCheck, Fixture, Outcome, RValue, input_hash
from rparity_fixtures.classes import factor

WHOLE_TABLE = "*"


class DataFile(NamedTuple):
    """`columns` has the column, or WHOLE_TABLE, for each role or parameter that the settings name."""

    name: str
    path: Path
    columns: Mapping[str, str]
    by: str | None
    sheet: str | None
    decimal: str | None


def as_cases(
    fixtures: Iterable[Fixture],
    reference: str,
    signature: Signature,
    options: Options,
    tag: str,
    source: Source,
    private: bool,
) -> list[Case]:
    """Make cases of fixtures whose inputs go by role, or by the reference's own names."""
    by_role, cases = {role: name for name, role in signature.roles.items()}, []
    with_roles = signature.data
    for fixture in fixtures:
        inputs = {
            key if key in signature.names else by_role.get(key, key): value
            for key, value in with_dots_named(fixture.inputs, signature.methods).items()
        }
        unknown = [key for key in inputs if key not in signature.names and "..." not in signature.names]
        lacking = [name for name in with_roles if name not in inputs and name in signature.required]
        if unknown or (lacking and tag != "captured"):  # A script's own call is known to have run.
            raise CouldNotCheck(
                f"The case {fixture.id} gives ({', '.join(fixture.inputs)}), which does not fit "
                f"{reference}({', '.join(signature.names)})."
            )
        own_options = {name: value for name, value in options.items() if name not in inputs}
        tags = (
            (tag, *(other for other in fixture.tags if other not in ("clean", tag))) if tag else fixture.tags
        )
        [case] = make_cases([Fixture(fixture.id, inputs, tags)], {name: name for name in inputs}, own_options)
        data = tuple(name for name in with_roles if name in inputs)
        cases.append(Case(case.id, case.arguments, data, case.tags, source=source, private=private))
    return cases


def scripts_results(captured: Captured, signature: Signature) -> list[tuple[str, Outcome]]:
    """Return what the script got for each captured call, by the hash of the case that `as_cases` makes."""
    if not signature.methods:  # Only a generic's arguments are named anew.
        return captured.results
    calls = (fixture.inputs for fixture in captured.fixtures)
    hashes = {input_hash(call): input_hash(with_dots_named(call, signature.methods)) for call in calls}
    return [(hashes[hash_], outcome) for hash_, outcome in captured.results]


def _named_columns(
    data: DataFile, reference: str, signature: Signature, free: Sequence[str]
) -> dict[str, str]:
    """Return the column for each parameter that the settings name, directly or by its role."""
    by_role = {role: name for name, role in signature.roles.items()}
    named = {
        name: column for name, column in data.columns.items() if name not in ROLES or name in signature.names
    }
    for role in (role for role in ROLES if role in data.columns and role not in named):
        others = [name for name in free if name not in named and name not in signature.roles]
        if not (name := by_role.get(role) or next(iter(others), None)):
            raise CouldNotCheck(
                f"{reference}({', '.join(signature.names)}) has no parameter for the {role} values. "
                f"Leave out --{role}, or name each parameter's column with --column ARG=COL."
            )
        named[name] = data.columns[role]
    return named


def _with_factors(inputs: Arguments, names: Sequence[str]) -> Arguments:
    """Make the labels among these inputs factors with the same sorted levels, as R's factor() would."""
    columns = {name: inputs[name] for name in names if name in inputs and _holds_labels(inputs[name])}
    texts = {
        name: [None if gap else label for label, gap in zip(label_texts(column), gaps(column), strict=True)]
        for name, column in columns.items()
    }
    are_numbers = all(
        column.type in ("double", "integer") and column.is_quantity for column in columns.values()
    )
    found = {label for column in texts.values() for label in column if label is not None}
    levels = sorted(found, key=float) if are_numbers else sorted(found)
    codes: dict[str | None, int] = {level: code for code, level in enumerate(levels, start=1)}
    factors = {name: factor([codes.get(label) for label in column], levels) for name, column in texts.items()}
    return {**inputs, **factors}


def _holds_labels(column: RValue) -> bool:
    return column.type == "character" or (column.is_quantity and not column.has_fractions)


def _as_argument(column: RValue) -> RValue:
    return RValue.of(np.asarray(column.values)) if column.type == "integer" and column.is_quantity else column


def from_data(
    data: DataFile,
    reference: str,
    signature: Signature,
    options: Options,
    numbers_only: bool,
    port_takes: Callable[[str], bool],
) -> tuple[list[Fixture], list[str]]:
    """Return a fixture for each group of a data file, and what the reader has to say about the file."""
    from rparity.inputs.tables.table import read_table

    free = [name for name in dict.fromkeys((*signature.data, *signature.required)) if name not in options]
    named = _named_columns(data, reference, signature, free)
    tables = [name for name, column in named.items() if column == WHOLE_TABLE]
    if not named:
        tables = [name for name in free if name in signature.tables][:1]
    columns = {name: column for name, column in named.items() if name not in tables}
    open_ = [name for name in free if name not in named and name not in tables]
    taken = (*named, *open_, *options)
    optional = [name for name in signature.vectors if not tables and name not in taken and port_takes(name)]
    may_be_table = not named and not tables and not numbers_only and len(open_) == 1
    wanted = list(columns.values())
    table = read_table(
        data.path,
        wanted,
        numeric=wanted if numbers_only else (),
        optional=[*open_, *optional],
        whole=bool(tables) or may_be_table,
        by=data.by,
        sheet=data.sheet,
        decimal=data.decimal,
    )
    first = next(iter(table.groups.values()))
    columns |= {name: name for name in (*open_, *optional) if name in first and name not in columns.values()}
    if absent := [name for name in open_ if name not in columns]:
        if not may_be_table:
            raise CouldNotCheck(_what_is_missing(data, absent[0], signature))
        tables = absent
    in_order = [columns[name] for name in (*signature.data, *columns) if name in columns]
    stem = f"data/{data.name}:{'~'.join(dict.fromkeys(in_order)) or WHOLE_TABLE}"
    fixtures = []
    for label, group in table.groups.items():
        inputs = {name: table.as_frame(label) for name in tables}
        inputs |= {name: _as_argument(group[column]) for name, column in columns.items()}
        arguments = _with_factors(inputs, signature.data) if signature.needs_factors else inputs
        fixtures.append(Fixture(f"{stem}/{data.by}={label}" if data.by else stem, arguments))
    return fixtures, [f"{data.name}: {note}" for note in table.notes]


def _what_is_missing(data: DataFile, name: str, signature: Signature) -> str:
    if (role := signature.roles.get(name)) in ROLES:
        return f"Name the column of {data.name} that holds the {role} values ({name}), with --{role}."
    return (
        f"{data.name} has no column named {name!r}. Name its column with --column {name}=COL, hand over the "
        f"whole table with --column '{name}={WHOLE_TABLE}', or give it one value with --option {name}=VALUE."
    )
