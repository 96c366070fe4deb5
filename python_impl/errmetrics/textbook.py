"""The textbook metrics. `errmetrics.__doc__` describes the arguments that they share."""

from typing import Literal

from errmetrics import formulas
from errmetrics.blocks import BlockPairs
from errmetrics.evaluation import (
    KGE_METHODS,
    SIGNS,
    Missing,
    evaluate,
    read_pairs,
    require_choice,
    require_normaliser,
    require_quantile,
    require_season,
)
from errmetrics.inputs import require_flag


def mae(
    actual: object, predicted: object, *, missing: Missing = "propagate", weights: object = None
) -> float:
    """Mean absolute error: mean(|actual − predicted|).

    An infinite value gives inf, or nan if its partner is the same infinity.

    >>> mae([3, 5, 2, 8, 7], [4, 5, 1, 6, 7])
    0.8
    >>> mae([1, None, 5], [2, 3, 8], missing="drop")
    2.0
    """
    return evaluate(formulas.mae, read_pairs(actual, predicted, missing, weights))


def mdae(actual: object, predicted: object, *, missing: Missing = "propagate") -> float:
    """Median absolute error: median(|actual − predicted|).

    An even number of pairs gives the mean of the middle two.

    >>> mdae([1, 2, 4, 8], [2, 2, 3, 5])
    1.0
    """
    return evaluate(formulas.mdae, read_pairs(actual, predicted, missing))


def mse(
    actual: object, predicted: object, *, missing: Missing = "propagate", weights: object = None
) -> float:
    """Mean squared error: mean((actual − predicted)²).

    Integers never wrap round. A result beyond the range of float64 is nan, with a warning.

    >>> mse([10, 30], [30, 10])
    400.0
    """
    return evaluate(formulas.mse, read_pairs(actual, predicted, missing, weights))


def rmse(
    actual: object, predicted: object, *, missing: Missing = "propagate", weights: object = None
) -> float:
    """Root mean squared error: √mean((actual − predicted)²).

    It is never below the MAE, and is right even where the squares would overflow or underflow.

    >>> rmse([0, 0, 0, 0], [0, 0, 0, 4])
    2.0
    """
    return evaluate(formulas.rmse, read_pairs(actual, predicted, missing, weights))


def msle(
    actual: object, predicted: object, *, missing: Missing = "propagate", weights: object = None
) -> float:
    """Mean squared logarithmic error: mean((log(1 + actual) − log(1 + predicted))²).

    Tiny values keep their precision (`log1p`). −1 gives inf and anything lower nan, with a warning.

    >>> round(msle([1, 3], [3, 7]), 6)
    0.480453
    """
    return evaluate(formulas.msle, read_pairs(actual, predicted, missing, weights))


def rmsle(
    actual: object, predicted: object, *, missing: Missing = "propagate", weights: object = None
) -> float:
    """Root mean squared logarithmic error: √msle.

    −1 gives inf and anything lower nan, with a warning.

    >>> round(rmsle([1, 3], [3, 7]), 6)
    0.693147
    """
    return evaluate(formulas.rmsle, read_pairs(actual, predicted, missing, weights))


def bias(
    actual: object, predicted: object, *, missing: Missing = "propagate", weights: object = None
) -> float:
    """Mean error: mean(actual − predicted).

    It is positive when predictions are too low. Errors cancel, so 0 does not mean a perfect fit.

    >>> bias([1, 2, 4, 8], [2, 2, 3, 5])
    0.75
    """
    return evaluate(formulas.bias, read_pairs(actual, predicted, missing, weights))


def pbias(
    actual: object,
    predicted: object,
    *,
    sign: Literal["actual_minus_predicted", "predicted_minus_actual"] = "actual_minus_predicted",
    percent: bool = False,
    missing: Missing = "propagate",
    weights: object = None,
) -> float:
    """Percent bias: Σ(actual − predicted) / Σactual, times 100 if `percent`.

    Both signs are in use. The default is that of `bias`: positive when predictions are too low. If the
    actuals sum to zero it is inf or nan, with a warning.

    >>> pbias([10, 30], [12, 38])
    -0.25
    >>> pbias([10, 30], [12, 38], sign="predicted_minus_actual", percent=True)
    25.0
    """
    require_choice("sign", sign, SIGNS)
    return evaluate(
        formulas.pbias, read_pairs(actual, predicted, missing, weights), sign, scale=_scale(percent)
    )


def pinball(
    actual: object,
    predicted: object,
    *,
    quantile: float = 0.5,
    missing: Missing = "propagate",
    weights: object = None,
) -> float:
    """Pinball loss: mean(max(quantile·e, (quantile − 1)·e)), where e = actual − predicted.

    At 0.5 it is half the MAE. Above that, predictions that are too low cost more.

    >>> pinball([10, 20], [6, 22], quantile=0.75)
    1.75
    """
    require_quantile(quantile)
    return evaluate(formulas.pinball, read_pairs(actual, predicted, missing, weights), float(quantile))


def mape(
    actual: object,
    predicted: object,
    *,
    percent: bool = False,
    missing: Missing = "propagate",
    weights: object = None,
) -> float:
    """Mean absolute percentage error: mean(|actual − predicted| / |actual|), times 100 if `percent`.

    A zero actual gives inf, or nan if its prediction is zero too, with a warning.

    >>> mape([10, 20], [12, 15])
    0.225
    >>> mape([10, 20], [12, 15], percent=True)
    22.5
    """
    return evaluate(formulas.mape, read_pairs(actual, predicted, missing, weights), scale=_scale(percent))


def smape(
    actual: object,
    predicted: object,
    *,
    percent: bool = False,
    missing: Missing = "propagate",
    weights: object = None,
) -> float:
    """Symmetric MAPE: mean(2·|actual − predicted| / (|actual| + |predicted|)), times 100 if `percent`.

    It runs from 0 to 2. A pair of zeros gives nan, with a warning.

    >>> round(smape([10, 20], [12, 15]), 6)
    0.233766
    """
    return evaluate(formulas.smape, read_pairs(actual, predicted, missing, weights), scale=_scale(percent))


def wape(
    actual: object,
    predicted: object,
    *,
    percent: bool = False,
    missing: Missing = "propagate",
    weights: object = None,
) -> float:
    """Weighted absolute percentage error: Σ|actual − predicted| / Σ|actual|, times 100 if `percent`.

    Single zeros do no harm. If every actual is zero it is inf or nan, with a warning.

    >>> wape([0, 10], [1, 12])
    0.3
    """
    return evaluate(formulas.wape, read_pairs(actual, predicted, missing, weights), scale=_scale(percent))


def nse(
    actual: object, predicted: object, *, missing: Missing = "propagate", weights: object = None
) -> float:
    """Nash–Sutcliffe efficiency: 1 − Σ(actual − predicted)² / Σ(actual − mean(actual))².

    1 is a perfect fit and 0 is no better than the mean. Constant actuals give −inf or nan, with a warning.

    >>> round(nse([1, 2, 4, 8], [2, 2, 3, 5]), 4)
    0.6174
    """
    return evaluate(formulas.nse, read_pairs(actual, predicted, missing, weights))


def r2(actual: object, predicted: object, *, missing: Missing = "propagate", weights: object = None) -> float:
    """Coefficient of determination: 1 − SSE/SST, the same number as `nse`.

    It can be negative. Constant actuals give −inf or nan, with a warning. See also `r2_correlation`.

    >>> round(r2([2, 4, 5, 9, 10], [4, 5, 8, 10, 14]), 4)
    0.3261
    """
    return evaluate(formulas.nse, read_pairs(actual, predicted, missing, weights), name="r2")


def r2_correlation(
    actual: object, predicted: object, *, missing: Missing = "propagate", weights: object = None
) -> float:
    """R² as the square of Pearson's correlation.

    It runs from 0 to 1 and is blind to bias and scale. A constant vector gives nan, with a warning.

    >>> round(r2_correlation([2, 4, 5, 9, 10], [4, 5, 8, 10, 14]), 4)
    0.9071
    """
    return evaluate(formulas.r2_correlation, read_pairs(actual, predicted, missing, weights))


def kge(
    actual: object,
    predicted: object,
    *,
    method: Literal["2009", "2012"] = "2009",
    missing: Missing = "propagate",
    weights: object = None,
) -> float:
    """Kling–Gupta efficiency: 1 − √((r − 1)² + (v − 1)² + (b − 1)²).

    r is the correlation and b the ratio of the means, predicted over actual. v is the ratio of the standard
    deviations in "2009", and of the coefficients of variation in "2012". A constant vector, or a zero mean
    that is divided by, gives −inf or nan, with a warning.

    >>> round(kge([2, 4, 5, 9, 10], [4, 5, 8, 10, 14]), 4)
    0.5857
    >>> round(kge([2, 4, 5, 9, 10], [4, 5, 8, 10, 14], method="2012"), 4)
    0.6076
    """
    require_choice("method", method, KGE_METHODS)
    return evaluate(formulas.kge, read_pairs(actual, predicted, missing, weights), method)


def nmae(
    actual: object,
    predicted: object,
    *,
    by: Literal["mean", "range", "iqr"] = "mean",
    missing: Missing = "propagate",
    weights: object = None,
) -> float:
    """Normalised MAE: mae / |mean(actual)|, or over the actuals' range or IQR (R's type 7).

    A zero normaliser gives inf or nan, with a warning. Weights cannot be combined with "iqr".

    >>> nmae([2, 4, 9], [4, 6, 11])
    0.4
    >>> round(nmae([2, 4, 9], [4, 6, 11], by="range"), 6)
    0.285714
    """
    require_normaliser("nmae", by, weights is not None)
    return evaluate(formulas.nmae, read_pairs(actual, predicted, missing, weights), by)


def nrmse(
    actual: object,
    predicted: object,
    *,
    by: Literal["mean", "range", "iqr", "sd"] = "mean",
    missing: Missing = "propagate",
    weights: object = None,
) -> float:
    """Normalised RMSE: rmse / |mean(actual)|, or over the actuals' range, IQR (type 7) or sd (n − 1).

    A zero normaliser gives inf or nan, with a warning. Weights cannot be combined with "iqr" or "sd".

    >>> nrmse([2, 4, 6], [3, 5, 7], by="sd")
    0.5
    """
    require_normaliser("nrmse", by, weights is not None)
    return evaluate(formulas.nrmse, read_pairs(actual, predicted, missing, weights), by)


def mase(
    actual: object,
    predicted: object,
    *,
    train: object = None,
    season: int = 1,
    missing: Missing = "propagate",
    weights: object = None,
) -> float:
    """Mean absolute scaled error: mae / mean(|train[t] − train[t − season]|).

    Without `train` the actuals stand in for it. It must be longer than `season`; if it repeats itself
    exactly, the result is inf or nan, with a warning. "drop" leaves out the steps that touch a gap in it
    and does not close the gap. Weights apply to the errors, not to the scale.

    >>> mase([10, 12], [11, 11], train=[2, 4, 8])
    0.3333333333333333
    """
    pairs = read_pairs(actual, predicted, missing, weights)
    history = _history(pairs, train, season, missing)
    return evaluate(formulas.mase, pairs, int(season), history)


def rmsse(
    actual: object,
    predicted: object,
    *,
    train: object = None,
    season: int = 1,
    missing: Missing = "propagate",
    weights: object = None,
) -> float:
    """Root mean squared scaled error: √(mse / mean((train[t] − train[t − season])²)).

    `train`, `season`, gaps and weights are treated as in `mase`.

    >>> rmsse([10, 12], [11, 11], train=[2, 4, 6])
    0.5
    """
    pairs = read_pairs(actual, predicted, missing, weights)
    history = _history(pairs, train, season, missing)
    return evaluate(formulas.rmsse, pairs, int(season), history)


def _history(pairs: BlockPairs, train: object, season: int, missing: Missing) -> BlockPairs:
    """Return the series whose naive forecast gives the scale."""
    require_season(season)
    history = pairs
    if train is not None:
        history = read_pairs(train, train, missing, names=("train", "train"))
        history.notes = pairs.notes
    if len(history.actual) <= season:
        name = "actual" if train is None else "train"
        raise ValueError(f"{name} needs more than season={season} values; it has {len(history.actual)}")
    return history


def _scale(percent: bool) -> int:
    require_flag("percent", percent)
    return 100 if percent else 1
