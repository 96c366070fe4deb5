"""The metrics that references compute: their names and definitions."""

from collections.abc import Callable
from typing import NamedTuple

from errmetrics import terms
from errmetrics.r.convention import TEXTBOOK, Convention
from rparity.catalogue import cancellation


class Metric(NamedTuple):
    """`cancelling` gives the size of the terms that cancel in the result, from the input vectors.

    A metric with `latex` is one of the textbook API's, and has a page in the atlas.
    """

    title: str
    formula: str
    latex: str = ""
    symmetric: bool = False
    cancelling: Callable[..., float] = cancellation.nothing
    textbook: Convention = TEXTBOOK  # What is normal for it, and so no difference.
    function: str = ""  # Its name in errmetrics, if that is not its key.
    argument: str = ""  # What selects it among that function's definitions.


_RETRIEVAL = Convention(lengths="index")  # The relevant and the retrieved items are not paired.
_MEAN = r"\frac{1}{n}\sum_{i=1}^{n}"
_ABSOLUTE = r"\left|y_i-\hat{y}_i\right|"
_SQUARED = r"\left(y_i-\hat{y}_i\right)^2"
_LOGS = r"\left(\ln(1+y_i)-\ln(1+\hat{y}_i)\right)^2"
_PEARSON = (
    r"\frac{\sum_i\left(y_i-\bar{y}\right)\left(\hat{y}_i-\bar{\hat{y}}\right)}"
    r"{\sqrt{\sum_i\left(y_i-\bar{y}\right)^2\sum_i\left(\hat{y}_i-\bar{\hat{y}}\right)^2}}"
)
_KGE = "1 − √((r − 1)² + (SPREAD(predicted) / SPREAD(actual) − 1)² + (mean(predicted) / mean(actual) − 1)²)"
_KGE_LATEX = (
    r"1-\sqrt{(r-1)^2+\left(\frac{\text{SPREAD}(\hat{y})}{\text{SPREAD}(y)}-1\right)^2"
    r"+\left(\frac{\bar{\hat{y}}}{\bar{y}}-1\right)^2}"
)
_LOG_ERROR = "(log(1 + actual) − log(1 + predicted))²"
_LOSS = "−(actual · log(predicted) + (1 − actual) · log(1 − predicted))"

METRICS = {
    "mae": Metric("Mean absolute error", "mean(|actual − predicted|)", _MEAN + _ABSOLUTE, symmetric=True),
    "mape": Metric(
        "Mean absolute percentage error",
        "mean(|actual − predicted| / |actual|)",
        rf"{_MEAN}\frac{{{_ABSOLUTE}}}{{\left|y_i\right|}}",
    ),
    "smape": Metric(
        "Symmetric mean absolute percentage error",
        "mean(2 · |actual − predicted| / (|actual| + |predicted|))",
        rf"{_MEAN}\frac{{2{_ABSOLUTE}}}{{\left|y_i\right|+\left|\hat{{y}}_i\right|}}",
        symmetric=True,
    ),
    "wape": Metric(
        "Weighted absolute percentage error",
        "Σ|actual − predicted| / Σ|actual|",
        rf"\frac{{\sum_i{_ABSOLUTE}}}{{\sum_i\left|y_i\right|}}",
    ),
    "nmae": Metric(
        "Normalised mean absolute error",
        "MAE / normaliser of actual",
        rf"\frac{{{_MEAN}{_ABSOLUTE}}}{{\text{{normaliser}}(y)}}",
    ),
    "mdae": Metric(
        "Median absolute error",
        "median(|actual − predicted|)",
        rf"\text{{median}}_i{_ABSOLUTE}",
        symmetric=True,
    ),
    "mse": Metric("Mean squared error", "mean((actual − predicted)²)", _MEAN + _SQUARED, symmetric=True),
    "rmse": Metric(
        "Root mean squared error",
        "√mean((actual − predicted)²)",
        rf"\sqrt{{{_MEAN}{_SQUARED}}}",
        symmetric=True,
    ),
    "nrmse": Metric(
        "Normalised root mean squared error",
        "RMSE / normaliser of actual",
        rf"\frac{{\sqrt{{{_MEAN}{_SQUARED}}}}}{{\text{{normaliser}}(y)}}",
    ),
    "msle": Metric(
        "Mean squared log error",
        f"mean({_LOG_ERROR})",
        _MEAN + _LOGS,
        symmetric=True,
        cancelling=cancellation.squared_logs,
    ),
    "rmsle": Metric(
        "Root mean squared log error",
        f"√mean({_LOG_ERROR})",
        rf"\sqrt{{{_MEAN}{_LOGS}}}",
        symmetric=True,
        cancelling=cancellation.logs,
    ),
    "bias": Metric(
        "Bias",
        "mean(actual − predicted)",
        rf"{_MEAN}\left(y_i-\hat{{y}}_i\right)",
        cancelling=cancellation.inputs,
    ),
    "pbias": Metric(
        "Percent bias",
        "Σ(actual − predicted) / Σactual",
        r"\frac{\sum_i\left(y_i-\hat{y}_i\right)}{\sum_i y_i}",
        cancelling=cancellation.inputs_in_percent,
    ),
    "pinball": Metric(
        "Pinball loss",
        "mean(max(q · (actual − predicted), (1 − q) · (predicted − actual)))",
        _MEAN + r"\max\left(q\left(y_i-\hat{y}_i\right),(1-q)\left(\hat{y}_i-y_i\right)\right)",
    ),
    "mase": Metric(
        "Mean absolute scaled error",
        "MAE / mean(|actual[t] − actual[t − season]|)",
        rf"\frac{{{_MEAN}{_ABSOLUTE}}}{{\frac{{1}}{{n-m}}\sum_{{t=m+1}}^{{n}}\left|y_t-y_{{t-m}}\right|}}",
    ),
    "rmsse": Metric(
        "Root mean squared scaled error",
        "√(MSE / mean((actual[t] − actual[t − season])²))",
        rf"\sqrt{{\frac{{{_MEAN}{_SQUARED}}}"
        r"{\frac{1}{n-m}\sum_{t=m+1}^{n}\left(y_t-y_{t-m}\right)^2}}",
    ),
    "nse": Metric(
        "Nash–Sutcliffe efficiency, or R² as 1 − SSE/SST",
        "1 − Σ(actual − predicted)² / Σ(actual − mean(actual))²",
        rf"1-\frac{{\sum_i{_SQUARED}}}{{\sum_i\left(y_i-\bar{{y}}\right)^2}}",
        cancelling=cancellation.unit,
    ),
    "r2_correlation": Metric(
        "R² as the squared correlation",
        "cor(actual, predicted)²",
        rf"\left({_PEARSON}\right)^2",
        symmetric=True,
        cancelling=cancellation.unit,
    ),
    "kge": Metric(
        "Kling–Gupta efficiency of 2009",
        _KGE.replace("SPREAD", "sd"),
        _KGE_LATEX.replace("SPREAD", "sd"),
        cancelling=cancellation.unit,
    ),
    "kge_2012": Metric(
        "Kling–Gupta efficiency of 2012",
        _KGE.replace("SPREAD", "cv"),
        _KGE_LATEX.replace("SPREAD", "cv"),
        cancelling=cancellation.unit,
        function="kge",
        argument='method="2012"',
    ),
    "correlation": Metric(
        "Pearson's correlation", "cor(actual, predicted)", symmetric=True, cancelling=cancellation.unit
    ),
    "ae": Metric("Absolute errors", "|actual − predicted|", symmetric=True),
    "ape": Metric("Absolute percentage errors", "|actual − predicted| / |actual|"),
    "se": Metric("Squared errors", "(actual − predicted)²", symmetric=True),
    "sle": Metric("Squared log errors", _LOG_ERROR, symmetric=True, cancelling=cancellation.squared_logs),
    "sse": Metric("Sum of squared errors", "Σ(actual − predicted)²", symmetric=True),
    "percent_bias": Metric(
        "Mean relative error",
        "mean((actual − predicted) / |actual|)",
        cancelling=cancellation.mean_of_term(terms.RELATIVE),
    ),
    "rae": Metric("Relative absolute error", "Σ|actual − predicted| / Σ|actual − mean(actual)|"),
    "rse": Metric("Relative squared error", "Σ(actual − predicted)² / Σ(actual − mean(actual))²"),
    "rrse": Metric("Root relative squared error", "√rse"),
    "dr": Metric(
        "Refined index of agreement",
        "with E = Σ|actual − predicted| and D = 2 · Σ|actual − mean(actual)|: 1 − E/D if E ≤ D, else D/E − 1",
        cancelling=cancellation.unit,
    ),
    "madstat": Metric("Mean absolute deviation", "mean(|x − mean(x)|)", cancelling=cancellation.inputs),
    "sim": Metric("Similarity", "mean(1 / (1 + |actual − predicted| / range of actual))"),
    "fsd": Metric(
        "Fractional standard deviation",
        "2 · (sd(predicted) − sd(actual)) / (sd(predicted) + sd(actual))",
        symmetric=True,
        cancelling=cancellation.unit,
    ),
    "fb": Metric(
        "Fractional bias",
        "2 · (mean(predicted) − mean(actual)) / (mean(predicted) + mean(actual))",
        symmetric=True,
        cancelling=cancellation.unit,
    ),
    "fa2": Metric("Factor of two", "share of pairs with 0.5 ≤ predicted / actual ≤ 2", symmetric=True),
    "ce": Metric("Classification error", "mean(actual ≠ predicted)", cancelling=cancellation.unit),
    "accuracy": Metric("Accuracy", "mean(actual = predicted)", cancelling=cancellation.unit),
    "ll": Metric("Log losses", _LOSS, cancelling=cancellation.unit),
    "logLoss": Metric("Log loss", f"mean({_LOSS})", cancelling=cancellation.unit),
    "auc": Metric("Area under the ROC curve", "P(score of a positive > score of a negative), ties as ½"),
    "precision": Metric("Precision", "true positives / predicted positives"),
    "recall": Metric("Recall", "true positives / actual positives"),
    "fbeta_score": Metric("F-beta score", "(1 + β²) · precision · recall / (β² · precision + recall)"),
    "f1": Metric("F1 score", "2 · precision · recall / (precision + recall)", textbook=_RETRIEVAL),
    "apk": Metric(
        "Average precision at k",
        "Σ precision at each first hit in the top k / relevant items",
        textbook=_RETRIEVAL,
    ),
    "mapk": Metric("Mean average precision at k", "mean(apk) over queries"),
    "ScoreQuadraticWeightedKappa": Metric(
        "Quadratic weighted kappa",
        "1 − observed / expected squared disagreement",
        cancelling=cancellation.unit,
    ),
    "MeanQuadraticWeightedKappa": Metric(
        "Mean of kappas", "tanh(weighted mean(atanh(kappa)))", cancelling=cancellation.unit
    ),
    "sum": Metric("Sum", "Σx", cancelling=cancellation.total_size),
    "mean": Metric("Mean", "Σx / n", cancelling=cancellation.mean_size),
    "sd": Metric("Standard deviation", "√(Σ(x − mean(x))² / (n − 1))", cancelling=cancellation.inputs),
    "median": Metric("Median", "the middle value, or the mean of the middle two"),
    "quantile": Metric("Quantiles", "Hyndman and Fan's types 1 to 9; type 7 by default"),
    "IQR": Metric("Interquartile range", "quantile(x, 0.75) − quantile(x, 0.25)"),
    "round": Metric("Rounding", "the nearest number with that many decimals"),
    "min": Metric("Minimum", "the smallest value"),
    "max": Metric("Maximum", "the largest value"),
    "stream": Metric("Seeded draws", "the draws that follow set.seed(seed)"),
}

ALIASES = {"r2": "nse", "rsq": "nse", "wmape": "wape", "medae": "mdae", "me": "bias"}
TEXTBOOK_METRICS = [key for key, metric in METRICS.items() if metric.latex]


def textbook_name(metric: str) -> str:
    """Return the name of the function in errmetrics that computes a textbook metric."""
    return METRICS[metric].function or metric
