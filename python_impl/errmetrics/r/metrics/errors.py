"""Metrics' errors of numeric predictions. All but MASE are the textbook's formulas in R's arithmetic."""

from errmetrics import formulas, terms
from errmetrics.formulas import Value
from errmetrics.inputs import Floats
from errmetrics.r.convention import Behaviour, Convention, Quirk
from errmetrics.r.formulas import regression
from errmetrics.r.model import Model
from errmetrics.r.pairs import ConventionalPairs, paired

_SUBTRACTING = Convention(lengths="recycle", empty="allow", integers_overflow=True)
_LOGS = Convention(lengths="recycle", empty="allow", plain_log=True)

MODELS = {
    name: Model(getattr(regression, name), _SUBTRACTING)
    for name in "ae ape bias mae mape mdae mse percent_bias rae rmse rrse rse se smape sse".split()
}
MODELS |= {name: Model(getattr(regression, name), _LOGS) for name in ("sle", "msle", "rmsle")}


def ae(actual: object, predicted: object) -> Floats:
    """Absolute error of each pair."""
    return MODELS["ae"].vector(actual, predicted)


def ape(actual: object, predicted: object) -> Floats:
    """Absolute error of each pair, over |actual|."""
    return MODELS["ape"].vector(actual, predicted)


def se(actual: object, predicted: object) -> Floats:
    """Squared error of each pair."""
    return MODELS["se"].vector(actual, predicted)


def bias(actual: object, predicted: object) -> float:
    """Mean of actual − predicted."""
    return MODELS["bias"].number(actual, predicted)


def percent_bias(actual: object, predicted: object) -> float:
    """Mean of (actual − predicted) / |actual|, as a fraction."""
    return MODELS["percent_bias"].number(actual, predicted)


def mae(actual: object, predicted: object) -> float:
    """Mean absolute error."""
    return MODELS["mae"].number(actual, predicted)


def mdae(actual: object, predicted: object) -> float:
    """Median absolute error."""
    return MODELS["mdae"].number(actual, predicted)


def mape(actual: object, predicted: object) -> float:
    """Mean absolute percentage error, as a fraction."""
    return MODELS["mape"].number(actual, predicted)


def smape(actual: object, predicted: object) -> float:
    """Symmetric MAPE, from 0 to 2."""
    return MODELS["smape"].number(actual, predicted)


def sse(actual: object, predicted: object) -> float:
    """Sum of squared errors."""
    return MODELS["sse"].number(actual, predicted)


def mse(actual: object, predicted: object) -> float:
    """Mean squared error."""
    return MODELS["mse"].number(actual, predicted)


def rmse(actual: object, predicted: object) -> float:
    """Root mean squared error."""
    return MODELS["rmse"].number(actual, predicted)


def rae(actual: object, predicted: object) -> float:
    """Absolute error relative to predicting the mean."""
    return MODELS["rae"].number(actual, predicted)


def rse(actual: object, predicted: object) -> float:
    """Squared error relative to predicting the mean."""
    return MODELS["rse"].number(actual, predicted)


def rrse(actual: object, predicted: object) -> float:
    """Square root of `rse`."""
    return MODELS["rrse"].number(actual, predicted)


def sle(actual: object, predicted: object) -> Floats:
    """Squared log error of each pair, by log(1 + x)."""
    return MODELS["sle"].vector(actual, predicted)


def msle(actual: object, predicted: object) -> float:
    """Mean squared log error."""
    return MODELS["msle"].number(actual, predicted)


def rmsle(actual: object, predicted: object) -> float:
    """Root mean squared log error."""
    return MODELS["rmsle"].number(actual, predicted)


RATIO_OF_TOTALS = Quirk(
    "ratio-of-totals",
    does="divides total by total, and counts pairs by the actuals",
    fix="Divide the total error by len(actual) times the mean naive error.",
    witness="lengths-more-predictions",
    otherwise=Behaviour(
        "ratio-of-means",
        does="divides the mean error by the mean naive error",
        fix="Divide the MAE by the mean naive error.",
    ),
    diagnosed=False,
)


@paired
def _mase(pairs: ConventionalPairs, step_size: float = 1) -> Value:
    season = regression.whole_season(step_size)
    if not pairs.rules.has(RATIO_OF_TOTALS):
        return formulas.mase(pairs, season)
    count = len(pairs.own[0])
    if count == season > 0 and pairs.given[0].is_whole:  # R then takes the first value from the last.
        pairs.call.overflowed(pairs.own[0][-1] - pairs.own[0][0])
    naive_total = pairs.against_lag(season).total(terms.ABSOLUTE)
    return pairs.divide(pairs.total(terms.ABSOLUTE), count * naive_total / (count - season), "naive error")


MODELS["mase"] = Model(_mase, _SUBTRACTING._replace(short_series="missing").having(RATIO_OF_TOTALS))


def mase(actual: object, predicted: object, step_size: int = 1) -> float:
    """Mean absolute error, scaled by the naive forecast of `actual` itself."""
    return MODELS["mase"].number(actual, predicted, step_size=step_size)
