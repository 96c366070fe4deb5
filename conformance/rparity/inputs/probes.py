"""Variations of a case whose answers show whether a port swaps its arguments, or drops gaps or zeros."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from rparity.core.case import Case
from rparity.core.traits import incomplete
from rparity_fixtures.classes import row_count, take_rows


def _filtered(case: Case, unwanted: Callable[[], Any], suffix: str) -> Case:
    vectors = case.vectors
    if len({len(vector) for vector in vectors}) != 1 or any(
        item.dim or item.type == "list" for item in vectors
    ):
        return case
    if not (marks := unwanted()).any():
        return case
    kept = (~marks).nonzero()[0]
    alongside = {  # Weights and groups lose the same rows.
        name: take_rows(value, kept)
        for name, value in case.arguments.items()
        if name not in case.data and not value.scalar and row_count(value) == len(marks)
    }
    filtered = case.with_vectors((take_rows(vector, kept) for vector in vectors), suffix)
    return replace(filtered, arguments={**filtered.arguments, **alongside}) if alongside else filtered


def complete_pairs(case: Case) -> Case:
    return _filtered(case, lambda: incomplete(case.vectors), "~complete")


def nonzero_actuals(case: Case) -> Case:
    return _filtered(case, lambda: np.asarray(case.vectors[0].values == 0), "~nonzero")


def probe(case: Case, swapped: bool, complete: bool, nonzero: bool) -> Case:
    if swapped and len(case.data) == 2:
        case = case.with_vectors(case.vectors[::-1], "~swapped")
    if complete:
        case = complete_pairs(case)
    return nonzero_actuals(case) if nonzero else case


def probes(case: Case) -> list[Case]:
    found = [case, probe(case, swapped=True, complete=False, nonzero=False)]
    for change in (complete_pairs, nonzero_actuals):
        found = list(dict.fromkeys([*found, *map(change, found)]))
    return found[1:]
