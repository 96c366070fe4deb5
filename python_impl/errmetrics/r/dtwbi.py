"""The R package DTWBI 1.2: `(Y, X)` is (imputed, true), and missing values are always dropped."""

from errmetrics.r.convention import Convention
from errmetrics.r.formulas import agreement, regression
from errmetrics.r.model import Model

_DROPPING = Convention(missing="drop", warns_of_missing=True)
_AVERAGE = _DROPPING._replace(empty="allow", undefined="zero", divisor="larger-gap", integers_overflow=True)
_BY_RANGE = _AVERAGE._replace(normaliser="range", unpaired_kept=True, undefined_stops=True)
_FRACTIONAL = _DROPPING._replace(unpaired_kept=True, undefined_stops=True, unsigned=True)

MODELS = {
    "compute_nmae": Model(
        regression.nmae, _BY_RANGE._replace(order="scale-first", flat="unscaled", constants_are_perfect=True)
    ),
    "compute_rmse": Model(regression.rmse, _AVERAGE),
    "compute_sim": Model(agreement.similarity, _BY_RANGE._replace(flat="matches")),
    "compute_fsd": Model(agreement.fractional_sd, _FRACTIONAL._replace(equal_sds_compare_means=True)),
    "compute_fb": Model(
        agreement.fractional_bias,
        _FRACTIONAL._replace(zero_means_compare_ranges=True, integers_overflow=True),
    ),
    "compute_fa2": Model(
        agreement.within_factor_of_two,
        _DROPPING._replace(empty="allow", zeros_located_first=True, undefined_ratio_agrees=True),
    ),
}


def compute_nmae(Y: object, X: object) -> float:
    """Mean absolute error over the range of `X`, the true values."""
    return MODELS["compute_nmae"].number(X, Y)


def compute_rmse(Y: object, X: object) -> float:
    """Root mean squared error."""
    return MODELS["compute_rmse"].number(X, Y)


def compute_sim(Y: object, X: object) -> float:
    """Similarity: the mean of 1 / (1 + |Y − X| / range of X)."""
    return MODELS["compute_sim"].number(X, Y)


def compute_fsd(Y: object, X: object, verbose: bool = False) -> float:
    """Fractional standard deviation, unsigned. `verbose` prints whether it is below 0.5."""
    value = MODELS["compute_fsd"].number(X, Y)
    return _judged(value, value < 0.5, verbose)


def compute_fb(Y: object, X: object, verbose: bool = False) -> float:
    """Fractional bias, unsigned. `verbose` prints whether it is below 0.3."""
    value = MODELS["compute_fb"].number(X, Y)
    return _judged(value, value < 0.3, verbose)


def compute_fa2(Y: object, X: object, verbose: bool = False) -> float:
    """Share of `Y` within a factor of two of `X`. `verbose` prints whether it is above 0.8."""
    value = MODELS["compute_fa2"].number(X, Y)
    return _judged(value, value > 0.8, verbose)


def _judged(value: float, acceptable: bool, verbose: bool) -> float:
    if verbose:
        if value != value:
            raise ValueError("the result is NaN, which R cannot judge when verbose")
        print("acceptable" if acceptable else "not acceptable")
    return value
