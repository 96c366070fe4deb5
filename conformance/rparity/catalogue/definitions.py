"""The definitions that people mean by one name, each as a function of two float arrays."""

import math
import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

import errmetrics
from errmetrics.evaluation import NORMALISERS
from errmetrics.inputs import Floats
from errmetrics.r import metrics

_SEASONS = (1, 2, 3, 4, 6, 7, 12, 24, 52)
_QUANTILES = (0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95)
_CLIPS = (sys.float_info.epsilon, 1e-15, 1e-12, 1e-10, 1e-9, 1e-8, 1e-7, 1e-6)
_NORMALISER_WORDS = {
    "mean": "mean",
    "range": "range",
    "iqr": "interquartile range",
    "sd": "standard deviation",
}


@dataclass(frozen=True)
class Definition:
    id: str
    phrase: str  # Completes "R computes …".
    metric: str  # A key of METRICS. Definitions of one metric are the ones that get mixed up.
    formula: Callable[[Floats, Floats], float]
    parameter: float | None = None  # Its season or quantile, if the metric has one.

    def function(self, actual: Floats, predicted: Floats) -> float:
        """Return its value, or NaN where it has none. It neither warns nor raises."""
        with warnings.catch_warnings(action="ignore"):
            try:
                return float(self.formula(actual, predicted))
            except ValueError:
                return math.nan


def _times(factor: float, formula: Callable[..., float]) -> Callable[[Floats, Floats], float]:
    return lambda actual, predicted: factor * formula(actual, predicted)


def _shares(id_: str, phrase: str, metric: str, formula: Callable[..., float]) -> Iterator[Definition]:
    yield Definition(id_, f"{phrase}, as a fraction", metric, formula)
    yield Definition(f"{id_}-percent", f"{phrase}, in percent", metric, _times(100, formula))


def _errors() -> Iterator[Definition]:
    yield Definition("mae", "the mean absolute error", "mae", errmetrics.mae)
    yield Definition("mdae", "the median absolute error", "mdae", errmetrics.mdae)
    yield Definition("mse", "the mean squared error", "mse", errmetrics.mse)
    yield Definition("rmse", "the root mean squared error", "rmse", errmetrics.rmse)
    yield Definition("msle", "the mean squared log error", "msle", errmetrics.msle)
    yield Definition("rmsle", "the root mean squared log error", "rmsle", errmetrics.rmsle)
    yield from _shares("mape", "MAPE", "mape", errmetrics.mape)
    yield from _shares("wape", "WAPE", "wape", errmetrics.wape)
    yield from _shares("smape", "sMAPE with its factor of 2", "smape", errmetrics.smape)
    yield from _shares(
        "smape-halved", "sMAPE without its factor of 2", "smape", _times(0.5, errmetrics.smape)
    )
    for metric, error in (("nmae", "MAE"), ("nrmse", "RMSE")):
        for by in NORMALISERS[metric]:
            phrase = f"{error} over the {_NORMALISER_WORDS[by]} of the actuals"
            yield Definition(f"{metric}-{by}", phrase, metric, partial(getattr(errmetrics, metric), by=by))
    for quantile in _QUANTILES:
        loss = partial(errmetrics.pinball, quantile=quantile)
        yield Definition(
            f"pinball-{quantile}", f"pinball loss at the quantile {quantile}", "pinball", loss, quantile
        )
    for metric in ("mase", "rmsse"):
        for season in _SEASONS:
            scaled = partial(getattr(errmetrics, metric), season=season)
            phrase = f"{metric.upper()} with a season of {season}"
            yield Definition(f"{metric}-{season}", phrase, metric, scaled, season)


def _biases() -> Iterator[Definition]:
    for suffix, sign, error in (("", 1, "actual − predicted"), ("-negated", -1, "predicted − actual")):
        yield Definition(f"bias{suffix}", f"the mean of {error}", "bias", _times(sign, errmetrics.bias))
        yield from _shares(f"pbias{suffix}", f"Σ({error}) / Σactual", "pbias", _times(sign, errmetrics.pbias))
        yield from _shares(
            f"mean-relative-error{suffix}",
            f"the mean of ({error}) / |actual|",
            "percent_bias",
            _times(sign, metrics.percent_bias),
        )


def _efficiencies() -> Iterator[Definition]:
    yield Definition("r2", "1 − SSE/SST", "nse", errmetrics.r2)
    yield Definition("r2-correlation", "the squared correlation", "r2_correlation", errmetrics.r2_correlation)
    yield Definition("kge-2009", "KGE of 2009", "kge", errmetrics.kge)
    yield Definition("kge-2012", "KGE of 2012", "kge_2012", partial(errmetrics.kge, method="2012"))


def _require_labels(*vectors: Floats) -> None:
    if len(set(map(len, vectors))) > 1 or not np.isin(np.concatenate(vectors), (0, 1)).all():
        raise ValueError("the labels are not 0 and 1")


def _log_loss(clip: float, actual: Floats, predicted: Floats) -> float:
    _require_labels(actual)
    if len(actual) != len(predicted) or not ((predicted >= 0) & (predicted <= 1)).all():
        raise ValueError("the predictions are no probabilities of these labels")
    return metrics.logLoss(actual, predicted.clip(clip, 1 - clip))


def _of_class(score: Callable[..., float], positive: int, actual: Floats, predicted: Floats) -> float:
    _require_labels(actual, predicted)
    return score(actual == positive, predicted == positive)


def _classifiers() -> Iterator[Definition]:
    yield Definition("log-loss", "log loss with no clipping", "logLoss", partial(_log_loss, 0))
    for clip in _CLIPS:
        limit = np.format_float_scientific(clip, precision=1, trim="0", exp_digits=1).replace(".0", "")
        yield Definition(
            f"log-loss-{limit}", f"log loss clipped at {limit}", "logLoss", partial(_log_loss, clip)
        )
    for metric, name in (("precision", "precision"), ("recall", "recall"), ("fbeta_score", "F1")):
        for positive in (1, 0):
            score = partial(_of_class, getattr(metrics, metric), positive)
            phrase = f"{name} with {positive} as the positive class"
            yield Definition(f"{name.lower()}-of-{positive}", phrase, metric, score)


DEFINITIONS = [*_errors(), *_biases(), *_efficiencies(), *_classifiers()]
