"""The R package ie2misc 0.8.6: `(predicted, observed)`, MAPE in percent, and `na.rm` shifts the pairs."""

from errmetrics.r._ie2misc import MADSTAT, SQUARE_MISPLACED, Ie2misc, efficiency, refined_agreement
from errmetrics.r.convention import Convention
from errmetrics.r.formulas import regression
from errmetrics.r.model import Model

_NUMERIC = Convention(logical="refuse", integers_overflow=True)
_AVERAGE = _NUMERIC._replace(order="sum-first")
_SHIFTED = _AVERAGE._replace(missing="drop-separately", undefined="zero", divisor="predicted")
_SKIPPING = _NUMERIC._replace(missing="drop", undefined="zero", unpaired_kept=True)

MODELS = {
    "mae": Model(regression.mae, _AVERAGE, _SHIFTED),
    "mape": Model(regression.mape, _AVERAGE._replace(percent=True), _SHIFTED._replace(percent=True)),
    "rmse": Model(regression.rmse, _AVERAGE, _SHIFTED),
    "dr": Model(refined_agreement, _NUMERIC._replace(undefined_stops=True), _SKIPPING),
    "vnse": Model(efficiency, _NUMERIC.having(SQUARE_MISPLACED), _SKIPPING.having(SQUARE_MISPLACED)),
    "madstat": MADSTAT,
}

_package = Ie2misc(MODELS)
mae, mape, rmse = _package.mae, _package.mape, _package.rmse
dr, vnse, madstat = _package.dr, _package.vnse, _package.madstat
