"""The R package caret: `(pred, obs)`. Its R² is the squared correlation, unless asked for the other."""

from typing import Any

import numpy as np

from errmetrics import formulas
from errmetrics.formulas import Value
from errmetrics.r import arithmetic
from errmetrics.r.convention import Behaviour, Convention, Quirk
from errmetrics.r.formulas import regression
from errmetrics.r.model import Model
from errmetrics.r.pairs import ConventionalPairs, paired
from rparity.catalogue.reference import NA_RM, NA_RM_BOTH_WAYS, Reference, each
from rparity.catalogue.rulings import R_OPERATORS, R_RULES, Ruling, convention, defect, documented

_DROPPING = R_OPERATORS._replace(missing="drop", undefined="skip")


@paired
def _squared_correlation(pairs: ConventionalPairs, formula: str = "corr") -> Value:
    if pairs.rules.missing == "drop" and not len(pairs.actual):
        raise ValueError("no pair is complete")
    return arithmetic.correlation(pairs.actual, pairs.predicted) ** 2


SST_FROM_VARIANCE = Quirk(
    "sst-counted-by-predictions",
    does="takes SST as the variance of all the actuals times one less than the number of predictions",
    fix="Divide SSE by (count of predictions − 1) · var(actual); in R, drop incomplete pairs first.",
    witness="na-in-actual",
    otherwise=Behaviour(
        "sst-of-pairs", does="takes SST from the pairs that it scores", fix="Divide SSE by Σ(actual − mean)²."
    ),
)


@paired
def _traditional(pairs: ConventionalPairs, formula: str = "traditional") -> Value:
    if not pairs.rules.has(SST_FROM_VARIANCE):
        return formulas.nse(pairs)
    actual, predicted = pairs.given
    count = np.count_nonzero(~predicted.gaps())
    return 1 - formulas.sse(pairs) / ((count - 1) * arithmetic.variance(pairs.call.present(actual)))


_TRADITIONAL = Model(_traditional, R_OPERATORS.having(SST_FROM_VARIANCE), _DROPPING.having(SST_FROM_VARIANCE))
_AS_MEAN = Ruling("language rule", "Arguments", "values should be stripped", page="?base::mean")
_RULINGS = R_RULES | {
    "predicted-first": documented("Usage", "(pred, obs)"),
    "missing-dropped": convention("Arguments", "Only with na.rm = TRUE, which the page does not list."),
    "undefined-terms-skipped": _AS_MEAN._replace(note="To na.rm, NaN is missing."),
    SST_FROM_VARIANCE.id: defect("Details", note="With missing values, that is not the sum in the formula."),
}


def _function(name: str, metric: str, model: Model, **fields: Any) -> Reference:
    return Reference(
        f"caret::{name}",
        metric,
        model,
        {"pred": "predicted", "obs": "actual"},
        variants=NA_RM,
        help_page="?caret::postResample",
        rulings=_RULINGS,
        **{"options": ("na.rm",), "trials": NA_RM_BOTH_WAYS, **fields},
    )


REFERENCES = [
    _function("MAE", "mae", Model(regression.mae, R_OPERATORS, _DROPPING)),
    _function("RMSE", "rmse", Model(regression.rmse, R_OPERATORS, _DROPPING)),
    _function(
        "R2",
        "r2_correlation",
        Model(_squared_correlation, Convention(empty="allow"), Convention(missing="drop")),
        options=("formula", "na.rm"),
        trials=(
            *NA_RM_BOTH_WAYS,
            *each("formula", "corr", "traditional"),
            {"formula": "traditional", "na.rm": True},
        ),
        other_models={("formula", "traditional"): _TRADITIONAL},
    ),
    _function(
        "R2.traditional",
        "nse",
        _TRADITIONAL,
        r_code='function(pred, obs, na.rm = FALSE) caret::R2(pred, obs, "traditional", na.rm)',
    ),
]
