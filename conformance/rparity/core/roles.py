"""What a parameter is for, as far as its name tells."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

from rparity.core.notation import plain_name
from rparity_fixtures import Arguments, CouldNotCheck

ROLES = ("actual", "predicted")

_USUAL_NAMES = {
    "actual": "actual actuals observed observations obs y_true ytrue y_obs y_actual y_test true truth target "
    "targets measured outsample reference ground_truth outcome response true_values actual_values",
    "predicted": "predicted predictions prediction pred preds y_pred ypred y_hat yhat y_score estimate "
    "estimated forecast fitted simulated sim modelled modeled imputed forecasts estimates predictor y_prob "
    "y_proba predicted_values",
    "weights": "w wt wts weight weights case_weights sample_weight sample_weights wgt",
    "groups": "g grp group groups by key keys site sites station strata stratum cluster region category id",
    "history": "insample train training history y_train train_data",
    "skip-missing": "na_rm skipna dropna drop_na ignore_nan ignore_na remove_na na_omit",
    "count": "n k h m lag lags period season seasonality frequency freq ppy size window width digits horizon "
    "step step_size bins n_bins nbins top order df npar n_params min_n",
    "share": "tau alpha q quantile level conf conf_level threshold cutoff trim frac fraction prop share tol "
    "tolerance",
    "seed": "seed random_state",
}
_USE_OF_NAME = {name: use for use, names in _USUAL_NAMES.items() for name in names.split()}


def use_of(name: str) -> str | None:
    """Return what a parameter of this name usually holds, such as "actual", "weights" or "count"."""
    return _USE_OF_NAME.get(plain_name(name))


def role_of(name: str) -> str | None:
    return use if (use := use_of(name)) in ROLES else None


@dataclass(frozen=True)
class Signature:
    """A reference's parameters. Roles are hints: a function may take no actual or predicted values at all."""

    names: tuple[str, ...]
    roles: Mapping[str, str]  # The parameters that take a shipped fixture's inputs, each with its input.
    roles_are_known: bool = True  # If not, they were given out in order.
    required: tuple[str, ...] = ()
    defaults: Mapping[str, Any] = field(default_factory=dict)  # Those that are one plain value.
    vectors: tuple[str, ...] = ()  # The optional parameters that can take a column.
    tables: tuple[str, ...] = ()  # The parameters that take a data frame or a list.
    needs_factors: bool = False  # Whether the function is meant for factors alone.
    methods: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # A generic's parameters, by class.

    @property
    def data(self) -> tuple[str, ...]:
        """The parameters for the actual and the predicted values, in that order."""
        return tuple(name for role in ROLES for name, own in self.roles.items() if own == role)


def with_dots_named(arguments: Arguments, methods: Mapping[str, Sequence[str]]) -> Arguments:
    """Give the unnamed arguments of a generic the names that they get in the method that R goes on to."""
    unnamed = sorted(
        (name for name in arguments if name.startswith("..")), key=lambda name: (len(name), name)
    )
    if not (unnamed and methods):
        return arguments
    leading = next(iter(methods.values()))[0]
    first = arguments.get(leading, arguments[unnamed[0]])
    classes = first.classes or (("matrix",) if len(first.dim) == 2 else ())
    names = next((methods[name] for name in (*classes, "default") if name in methods), ())
    free = [name for name in takewhile("...".__ne__, names) if name not in arguments]
    new = dict(zip(unnamed, free, strict=False))
    named = {new.get(name, name): value for name, value in arguments.items()}
    for name in new.values():  # In another call, that place may have held a vector.
        value = named[name]
        is_option = value.type == "character" or use_of(name) in ("count", "share", "seed")
        if is_option and len(value) == 1 and not value.attributes and value.type != "list":
            named[name] = replace(value, scalar=True)
    return named


def parse_call(text: str, known: Mapping[str, str]) -> dict[str, int | str]:
    """Read "predicted, actual" or "a=actual, b=predicted" into the place of each of `known`'s values."""
    places: dict[str, int | str] = {}
    for position, part in enumerate(text.split(",")):
        keyword, _, source = (word.strip() for word in part.rpartition("="))
        if source not in known or known[source] in places:
            raise CouldNotCheck(
                f"In the call {text!r}, {source!r} must be one of {', '.join(known)}, each used once."
            )
        places[known[source]] = keyword or position
    return places
