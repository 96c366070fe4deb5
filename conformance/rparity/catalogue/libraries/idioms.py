"""What people write out in R: formulas in base R, seeded draws, and a call to a masked function."""

from typing import Any

from errmetrics.r import ie2misc
from errmetrics.r.convention import Convention
from errmetrics.r.formulas import regression, streams
from errmetrics.r.model import Model
from rparity.catalogue.libraries.ie2misc import MAPE_RULINGS
from rparity.catalogue.reference import ACTUAL_FIRST, Reference
from rparity.catalogue.rulings import R_OPERATORS, R_RULES, Ruling

_MAE = "mean(abs(actual - predicted))"
_RMSE = "sqrt(mean((actual - predicted)^2))"
_NORMALISERS: dict[str, tuple[str, dict[str, Any]]] = {
    "mean": ("mean(actual)", {"signed": True}),
    "range": ("(max(actual) - min(actual))", {}),
    "iqr": ("stats::IQR(actual)", {"missing": "refuse-actual"}),
    "sd": ("stats::sd(actual)", {}),
}
_AS_WRITTEN = Ruling("convention", note="It is the formula as it is written.")
_RULINGS = R_RULES | {
    "divisor-length-of-actual": _AS_WRITTEN,
    "percent": _AS_WRITTEN,
    "signed-denominator": _AS_WRITTEN,
    "normalised-by-range": _AS_WRITTEN,
    "normalised-by-iqr": _AS_WRITTEN,
    "normalised-by-sd": _AS_WRITTEN,
    "missing-actuals-refused": Ruling("documented", "Arguments", "not allowed", page="?stats::quantile"),
    "sampler-before-r-3.6": Ruling("documented", "Details", "prior to 3.6.0", page="?base::Random"),
}
_MASKED = Ruling("caller's slip", "Usage", "(predicted, observed", "The call was written for Metrics::mape.")


def _formula(name: str, code: str, **differences: Any) -> Reference:
    metric = name.partition("_")[0]
    model = Model(getattr(regression, metric), R_OPERATORS._replace(**differences))
    return Reference(
        f"formula::{name}",
        metric,
        model,
        ACTUAL_FIRST,
        needs="",
        r_code=f"function(actual, predicted) {code}",
        rulings=_RULINGS,
    )


def _normalised(metric: str, error: str, by: str) -> Reference:
    normaliser, differences = _NORMALISERS[by]
    return _formula(f"{metric}_{by}", f"{error} / {normaliser}", normaliser=by, **differences)


def _seeded(name: str, formula: Any, code: str, method: str = "", sampler: Any = "Rejection") -> Reference:
    """`method` is the one of `RNG` that makes the same draws, if one does."""
    takes_samples = formula in (streams.sample, streams.successive)
    names = ("seed", "n", "size", "replace") if takes_samples else ("seed", "n")
    exact_call = f'errmetrics.r.RNG(seed, sample_kind="{sampler}").{method}({", ".join(names[1:])})'
    seeding = f'suppressWarnings(set.seed(seed, sample.kind = "{sampler}"))'
    return Reference(
        f"seeded::{name}",
        "stream",
        Model(formula, Convention(sampler=sampler)),
        {name: name for name in names},
        suite="samples" if takes_samples else "draws",
        needs="",
        exact_call=exact_call if method else "",
        r_code=f"function({', '.join(names)}) {{ {seeding}; {code} }}",
        rulings=_RULINGS,
    )


_SAMPLE = "sample.int(n, size, replace)"
_SUCCESSIVE = f"c({_SAMPLE}, stats::rnorm(2), {_SAMPLE}, stats::runif(2))"

REFERENCES = [
    _formula("mape", "sum(abs(actual - predicted) / abs(actual)) / length(actual)", divisor="actual"),
    _formula("wape", "sum(abs(actual - predicted)) / sum(abs(actual))"),
    _formula("pbias", "100 * (sum(actual - predicted) / sum(actual))", percent=True),
    *(_normalised("nmae", _MAE, by) for by in ("mean", "range", "iqr")),
    _formula("nmae_abs_mean", f"{_MAE} / abs(mean(actual))"),
    *(_normalised("nrmse", _RMSE, by) for by in _NORMALISERS),
    _seeded("runif", streams.uniform, "stats::runif(n)", "runif"),
    _seeded("rnorm", streams.normal, "stats::rnorm(n)", "rnorm"),
    _seeded("sample.int", streams.sample, _SAMPLE, "sample_int"),
    _seeded("sample.int.rounding", streams.sample, _SAMPLE, "sample_int", "Rounding"),
    _seeded("successive", streams.successive, _SUCCESSIVE),
    _seeded("successive.rounding", streams.successive, _SUCCESSIVE, sampler="Rounding"),
    Reference(
        "masked::mape",
        "mape",
        Model(regression.mape, ie2misc.MODELS["mape"].convention._replace(swapped=True)),
        ACTUAL_FIRST,
        needs="ie2misc",
        exact_call="errmetrics.r.ie2misc.mape(actual, predicted)",
        r_code='function(actual, predicted) { if (!"ie2misc" %in% .packages()) suppressMessages('
        '{ library(Metrics); library(ie2misc) }); get("mape", globalenv())(actual, predicted) }',
        help_page="?ie2misc::mape",
        rulings=MAPE_RULINGS | {"arguments-swapped": _MASKED},
    ),
]
