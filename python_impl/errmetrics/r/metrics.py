"""The R package Metrics 0.1.4: `(actual, predicted)`, fractions, no input checks and no `na.rm`."""

from errmetrics.inputs import Floats
from errmetrics.r.convention import Convention
from errmetrics.r.formulas import classification, kappa, ranking, regression
from errmetrics.r.model import Model
from errmetrics.r.vectors import as_list

_UNCHECKED = Convention(lengths="recycle", empty="allow")
_SUBTRACTING = _UNCHECKED._replace(integers_overflow=True)
_LOGS = _UNCHECKED._replace(plain_log=True)
_LOSSES = _UNCHECKED._replace(equal_is_lossless=True, undefined_loss_is_infinite=True)
_INDEXING = Convention(lengths="index", empty="allow")
_HITS = _INDEXING._replace(labels_averaged=True)
_RANKING = _INDEXING._replace(relevant_capped_at_k=True, empty_ranking_stops=True)

MODELS = {
    **{
        name: Model(getattr(regression, name), _SUBTRACTING)
        for name in "ae ape bias mae mape mdae mse percent_bias rae rmse rrse rse se smape sse".split()
    },
    **{name: Model(getattr(regression, name), _LOGS) for name in ("sle", "msle", "rmsle")},
    "mase": Model(regression.mase, _SUBTRACTING._replace(order="totals", short_series="missing")),
    "ce": Model(classification.error_rate, _UNCHECKED),
    "accuracy": Model(classification.accuracy, _UNCHECKED),
    "ll": Model(classification.log_losses, _LOSSES),
    "logLoss": Model(classification.mean_log_loss, _LOSSES),
    "auc": Model(classification.area_under_curve, _INDEXING._replace(missing_ranked_last=True)),
    "precision": Model(classification.precision, _HITS),
    "recall": Model(classification.recall, _HITS),
    "fbeta_score": Model(classification.f_beta, _HITS),
    "f1": Model(classification.f1, _INDEXING._replace(f1_of_sets=True)),
    "apk": Model(ranking.average_precision, _RANKING),
    "mapk": Model(
        ranking.mean_average_precision, _RANKING._replace(lengths="truncate-predicted", empty="zero")
    ),
    "ScoreQuadraticWeightedKappa": Model(
        kappa.quadratic_kappa, Convention(lengths="recycle-multiples", empty="allow", off_scale_dropped=True)
    ),
    "MeanQuadraticWeightedKappa": Model(kappa.mean_kappa, Convention(kappas_clamped=True)),
}


def ae(actual: object, predicted: object) -> Floats:
    """Absolute error of each pair."""
    return MODELS["ae"].vector(actual, predicted)


def ape(actual: object, predicted: object) -> Floats:
    """Absolute error of each pair, over |actual|."""
    return MODELS["ape"].vector(actual, predicted)


def se(actual: object, predicted: object) -> Floats:
    """Squared error of each pair."""
    return MODELS["se"].vector(actual, predicted)


def sle(actual: object, predicted: object) -> Floats:
    """Squared log error of each pair, by log(1 + x)."""
    return MODELS["sle"].vector(actual, predicted)


def ll(actual: object, predicted: object) -> Floats:
    """Log loss of each pair; 0 wherever the two are equal."""
    return MODELS["ll"].vector(actual, predicted)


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


def msle(actual: object, predicted: object) -> float:
    """Mean squared log error."""
    return MODELS["msle"].number(actual, predicted)


def rmsle(actual: object, predicted: object) -> float:
    """Root mean squared log error."""
    return MODELS["rmsle"].number(actual, predicted)


def rae(actual: object, predicted: object) -> float:
    """Absolute error relative to predicting the mean."""
    return MODELS["rae"].number(actual, predicted)


def rse(actual: object, predicted: object) -> float:
    """Squared error relative to predicting the mean."""
    return MODELS["rse"].number(actual, predicted)


def rrse(actual: object, predicted: object) -> float:
    """Square root of `rse`."""
    return MODELS["rrse"].number(actual, predicted)


def ce(actual: object, predicted: object) -> float:
    """Share of labels that differ."""
    return MODELS["ce"].number(actual, predicted)


def accuracy(actual: object, predicted: object) -> float:
    """Share of labels that agree."""
    return MODELS["accuracy"].number(actual, predicted)


def logLoss(actual: object, predicted: object) -> float:
    """Mean of `ll`."""
    return MODELS["logLoss"].number(actual, predicted)


def auc(actual: object, predicted: object) -> float:
    """Area under the ROC curve; missing scores rank highest."""
    return MODELS["auc"].number(actual, predicted)


def precision(actual: object, predicted: object) -> float:
    """Mean of `actual` where `predicted` is 1."""
    return MODELS["precision"].number(actual, predicted)


def recall(actual: object, predicted: object) -> float:
    """Mean of `predicted` where `actual` is 1."""
    return MODELS["recall"].number(actual, predicted)


def f1(actual: object, predicted: object) -> float:
    """Overlap of the two sets of labels. For a classifier's F1, use `fbeta_score`."""
    return MODELS["f1"].number(actual, predicted)


def mase(actual: object, predicted: object, step_size: int = 1) -> float:
    """Mean absolute error, scaled by the naive forecast of `actual` itself."""
    return MODELS["mase"].number(actual, predicted, step_size=step_size)


def fbeta_score(actual: object, predicted: object, beta: float = 1) -> float:
    """Weighted harmonic mean of `precision` and `recall`."""
    return MODELS["fbeta_score"].number(actual, predicted, beta=beta)


def apk(k: float, actual: object, predicted: object) -> float:
    """Average precision of the first `k` predictions."""
    return MODELS["apk"].number(actual, predicted, k=k)


def mapk(k: float, actual: object, predicted: object) -> float:
    """Mean of `apk` over two lists of lists."""
    return MODELS["mapk"].number(as_list(actual, "actual"), as_list(predicted, "predicted"), k=k)


def ScoreQuadraticWeightedKappa(
    rater_a: object, rater_b: object, min_rating: float | None = None, max_rating: float | None = None
) -> float:
    """Quadratic weighted kappa. The scale runs from the lowest to the highest rating unless given."""
    return MODELS["ScoreQuadraticWeightedKappa"].number(
        rater_a, rater_b, min_rating=min_rating, max_rating=max_rating
    )


def MeanQuadraticWeightedKappa(kappas: object, weights: object = None) -> float:
    """Mean of kappas through Fisher's z; each is first held between 0.001 and 0.999 in size."""
    return MODELS["MeanQuadraticWeightedKappa"].number(kappas, weights=weights)
