"""The R package yardstick: the `_vec` form of its numeric metrics. Missing values are dropped by default."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from errmetrics import formulas
from errmetrics.formulas import Value
from errmetrics.r.convention import Convention
from errmetrics.r.formulas.regression import whole_season
from errmetrics.r.model import Model
from errmetrics.r.pairs import ConventionalPairs
from errmetrics.r.weighted import weighted
from rparity.catalogue.reference import WEIGHTS, Reference, each
from rparity.catalogue.rulings import R_RULES, convention, documented, excluded

_RULES = Convention(empty="allow", logical="refuse", integers_overflow=True)
_RULINGS = R_RULES | {
    "missing-dropped": documented("Arguments", "values should be stripped"),
    "logical-refused": excluded("Arguments", "a numeric vector"),
    "percent": documented("Details", note="The formula has the factor of 100."),
    "halves-taken-first": documented("Details", "the denominator is divided by two"),
    "normalised-by-range": documented("Description", "normalized by the range of the true values"),
    "terms-scaled-first": documented("Details", note="The formula divides inside the sum."),
    "naive-steps-undefined-skipped": convention("Details", "It does not say how a step across a gap counts."),
    "missing-returned-first": convention("Value"),
}
_TRIALS = (*each("na_rm", True, False), {"case_weights": WEIGHTS}, {"case_weights": WEIGHTS, "na_rm": False})


def _function(
    name: str, metric: str, formula: Callable[..., Value] | None = None, **choices: Any
) -> Reference:
    rules = _RULES._replace(**choices)
    run = weighted(formula or getattr(formulas, metric), "case_weights")
    return Reference(
        f"yardstick::{name}_vec",
        metric,
        Model(run, rules._replace(missing="drop"), without_na_rm=rules),
        {"truth": "actual", "estimate": "predicted"},
        options=("na_rm", "case_weights"),
        variants=({"na_rm": False},),
        trials=_TRIALS,
        help_page=f"?yardstick::{name}",
        rulings=_RULINGS,
    )


def _relative_rmse(pairs: ConventionalPairs) -> Value:
    return formulas.nrmse(pairs, pairs.rules.normaliser)


def _mase(pairs: ConventionalPairs, m: float = 1) -> Value:
    return formulas.mase(pairs, whole_season(m))


_MASE = _function(
    "mase",
    "mase",
    _mase,
    empty="refuse",
    order="scale-first",
    naive_gaps="skipped",
    missing="propagate-first",
)

REFERENCES = [
    _function("mae", "mae"),
    _function("mape", "mape", percent=True),
    _function("smape", "smape", percent=True, order="halves-first"),
    _function("rmse", "rmse"),
    _function("rmse_relative", "nrmse", _relative_rmse, normaliser="range"),
    _function("msd", "bias"),
    replace(
        _MASE,
        options=("m", "mae_train", *_MASE.options),
        trials=(*_TRIALS, *each("m", 1, 2, 4, 12), {"m": 2, "case_weights": WEIGHTS}),
    ),
    _function("rsq_trad", "nse"),
]
