"""The six metrics of ie2misc, whose signatures are the same in every version."""

from errmetrics.r.convention import Convention
from errmetrics.r.formulas import agreement
from errmetrics.r.model import Model

_UNCHECKED = Convention(empty="allow", order="sum-first")
MADSTAT = Model(
    agreement.mean_absolute_deviation, _UNCHECKED, _UNCHECKED._replace(missing="drop", undefined="zero")
)


class Ie2misc:
    """One version's functions."""

    def __init__(self, models: dict[str, Model]) -> None:
        self._models = models

    def mae(self, predicted: object, observed: object, na_rm: bool = False) -> float:
        """Mean absolute error."""
        return self._models["mae"].number(observed, predicted, na_rm=na_rm)

    def mape(self, predicted: object, observed: object, na_rm: bool = False) -> float:
        """Mean absolute percentage error, in percent."""
        return self._models["mape"].number(observed, predicted, na_rm=na_rm)

    def rmse(self, predicted: object, observed: object, na_rm: bool = False) -> float:
        """Root mean squared error."""
        return self._models["rmse"].number(observed, predicted, na_rm=na_rm)

    def dr(self, predicted: object, observed: object, na_rm: bool = False) -> float:
        """Willmott's refined index of agreement."""
        return self._models["dr"].number(observed, predicted, na_rm=na_rm)

    def vnse(self, predicted: object, observed: object, na_rm: bool = False) -> float:
        """Nash–Sutcliffe efficiency; wrong in 0.8.6."""
        return self._models["vnse"].number(observed, predicted, na_rm=na_rm)

    def madstat(self, observed: object, na_rm: bool = False) -> float:
        """Mean absolute deviation of one vector about its mean."""
        return self._models["madstat"].number(observed, na_rm=na_rm)
