"""The six metrics of ie2misc: the formulas and signatures that its versions share."""

from errmetrics import formulas, terms
from errmetrics.formulas import Value
from errmetrics.r.convention import Behaviour, Convention, Quirk
from errmetrics.r.model import Call, Model
from errmetrics.r.pairs import ConventionalPairs, paired
from errmetrics.r.vectors import NA, RVector

SQUARE_MISPLACED = Quirk(
    "square-misplaced",
    does="squares the mean in place of the deviations from it",
    fix="Divide by Σ(actual − mean²); better, upgrade ie2misc.",
    witness="four-points",
    otherwise=Behaviour(
        "deviations-squared",
        does="divides by the squared deviations from the mean",
        fix="Divide by Σ(actual − mean)².",
    ),
)


@paired
def efficiency(pairs: ConventionalPairs) -> Value:
    """Nash and Sutcliffe's, as `vnse` has it."""
    if not pairs.rules.has(SQUARE_MISPLACED):
        return formulas.nse(pairs)
    baseline = pairs.against_mean()
    baseline.predicted = baseline.predicted**2
    return 1 - formulas.sse(pairs) / baseline.total(terms.ERROR)


@paired
def refined_agreement(pairs: ConventionalPairs) -> Value:
    """Willmott's refined index of agreement, from −1 to 1."""
    if pairs.rules.missing == "propagate" and any(vector.gaps().any() for vector in pairs.given):
        return NA
    error, allowance = pairs.total(terms.ABSOLUTE), 2 * pairs.against_mean().total(terms.ABSOLUTE)
    pairs.call.require_defined(error, allowance)
    return allowance / error - 1 if error > allowance else 1 - error / allowance


def mean_absolute_deviation(call: Call, vector: RVector) -> Value:
    values = RVector(call.present(vector), vector.type)
    return formulas.mae(ConventionalPairs(call, values, values).against_mean())


_UNCHECKED = Convention(empty="allow", order="sum-first")
MADSTAT = Model(mean_absolute_deviation, _UNCHECKED, _UNCHECKED._replace(missing="drop", undefined="zero"))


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
