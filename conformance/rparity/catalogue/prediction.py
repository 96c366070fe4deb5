"""Python's side of a reference: its model under any convention, and its mirror in errmetrics.r."""

import warnings
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import numpy as np

from errmetrics.r import RWarning
from errmetrics.r.convention import Convention
from errmetrics.r.model import Call, Unmodelled
from errmetrics.r.vectors import RVector, list_of
from rparity.catalogue import cancellation
from rparity.catalogue.metrics import METRICS
from rparity.catalogue.options import NA_RM_NAMES, model_for, unmodelled_options
from rparity.catalogue.reference import Reference
from rparity.core.case import Case
from rparity.core.to_python import to_python
from rparity.core.tolerance import allowing
from rparity_fixtures import Outcome, RValue


def _as_r(vector: RValue) -> Any:
    if vector.scalar:
        return vector.plain()
    if vector.type == "list":
        return list_of([_as_r(member) for member in vector.values])
    return RVector(vector.values if vector.is_numeric else np.array(vector.values, dtype=object), vector.type)  # type: ignore[arg-type]


def _outcome(value: Any, warned: Iterable[str] = ()) -> Outcome:
    return Outcome.of(np.array(value, dtype=np.float64, ndmin=1), warned)


@lru_cache(maxsize=1024)
def _cancelling(size_of: Callable[..., float], case: Case) -> float:
    numbers = [vector.values if vector.is_numeric else np.zeros(0) for vector in case.vectors]
    with np.errstate(all="ignore"):
        return size_of(*numbers)


def with_allowance(reference: Reference, case: Case, outcome: Outcome) -> Outcome:
    """Return an answer of the reference's, allowing for the terms that cancel in its metric."""
    size_of = METRICS[reference.metric].cancelling
    if size_of is cancellation.nothing or outcome.error is not None:
        return outcome
    return allowing(outcome, _cancelling(size_of, case))


def convention_for(reference: Reference, case: Case) -> Convention:
    model = model_for(reference, case.arguments)
    for name in NA_RM_NAMES:
        if name in case.arguments:
            return model.rules(bool(case.arguments[name].plain()))
    return model.convention


def predict(reference: Reference, case: Case, convention: Convention | None = None) -> Outcome:
    """Return what the reference's formula gives under `convention`, by default the reference's own.

    Where the model cannot tell, the outcome has a fault.
    """
    if not reference.has_model:
        return Outcome(error=f"there is no model of {reference.name}", fault="unmodelled")
    if unmodelled := unmodelled_options(reference, case.arguments):
        return Outcome(error=f"there is no model for this {unmodelled[0]}", fault="unmodelled")
    if any(vector.attributes.keys() - {"names"} for vector in case.vectors):
        return Outcome(error="there is no model for factors, matrices, dates or series", fault="unmodelled")
    options = {
        name.replace(".", "_"): _as_r(value)
        for name, value in case.arguments.items()
        if name not in case.data and name not in NA_RM_NAMES
    }
    call = Call(convention or convention_for(reference, case))
    formula = model_for(reference, case.arguments).formula
    try:
        value = call.run(formula, [_as_r(vector) for vector in case.vectors], options)
    except ValueError as error:
        return Outcome(error=str(error))
    except Unmodelled as error:
        return Outcome(error=f"there is no model for {error}", fault="unmodelled")
    except (TypeError, AttributeError) as error:  # Arguments that the formula was not written for.
        return Outcome(error=f"{type(error).__name__}: {error}", fault="crashes")
    return with_allowance(reference, case, _outcome(value, call.warnings))


def as_python(value: RValue) -> Any:
    """Return a value as a user would pass it to errmetrics.r, which tells R's types apart."""
    return to_python(value, typed=True)


def call_library(reference: Reference, case: Case) -> Any:
    """Call a Python library's function with arrays of its own: the data by position, options by name."""
    assert reference.python
    given = {name: to_python(value) for name, value in case.arguments.items()}
    data = [given.pop(name) for name in reference.parameters]
    return reference.python(*data, **given)


def call_each(function: Callable[[Case], Any], cases: Iterable[Case]) -> list[Outcome]:
    """Run our own Python on each case. Only ValueError is a refusal; anything else it raises is a fault."""
    outcomes = []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", RWarning)
        for case in cases:
            caught.clear()
            try:
                outcomes.append(_outcome(function(case), (str(warning.message) for warning in caught)))
            except Exception as error:
                fault = None if isinstance(error, ValueError) else "crashes"
                outcomes.append(Outcome(error=f"{type(error).__name__}: {error}", fault=fault))
    return outcomes


def python_answers(reference: Reference, cases: Iterable[Case]) -> list[Outcome]:
    """Return the answers of the public function in errmetrics.r, or else of the model."""
    if (mirror := reference.mirror) is None:
        return [predict(reference, case) for case in cases]

    def call(case: Case) -> Any:
        # Data go by position and options by name, which proves R's order and R's names.
        given = [as_python(case.arguments[name]) for name in reference.parameters if name in case.arguments]
        options = {
            name.replace(".", "_"): as_python(value)
            for name, value in case.arguments.items()
            if name not in reference.parameters
        }
        return mirror(*given, **options)

    return call_each(call, cases)
