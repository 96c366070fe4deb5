"""A reference's options as R values, and whether its model can answer for them."""

import math
from typing import Any

from errmetrics.r.model import Model
from rparity.catalogue.reference import WEIGHTS, Options, Reference, weights_for
from rparity_fixtures import Arguments, RValue

NA_RM_NAMES = frozenset({"na.rm", "na_rm"})


def option_values(options: Options, length: int) -> dict[str, RValue]:
    """Return the options of a call whose data have this length."""
    return {
        name: RValue.of(weights_for(length)) if value is WEIGHTS else RValue.of_option(value)
        for name, value in options.items()
    }


def model_for(reference: Reference, arguments: Arguments) -> Model:
    for (name, choice), model in reference.other_models.items():
        if arguments.get(name) == RValue.of_option(choice):
            return model
    return reference.model


def _is_like(value: RValue, tested: Any) -> bool:
    is_number = value.type in ("double", "integer") and value.is_quantity
    if tested is WEIGHTS or isinstance(tested, tuple):
        return is_number
    if not value.scalar:
        return False
    if isinstance(tested, str):
        return bool(value.plain() == tested)
    if isinstance(tested, bool):
        return isinstance(value.plain(), bool)
    return is_number and math.isfinite(value.plain())


def unmodelled_options(reference: Reference, arguments: Arguments) -> list[str]:
    """Return the options whose value is of no kind that the model is tested on against the real function."""
    tested = (*reference.variants, *reference.trials)
    return [
        name
        for name, value in arguments.items()
        if name not in reference.parameters
        and not any(name in options and _is_like(value, options[name]) for options in tested)
    ]
