"""The textbook formulas, and R's per-pair errors, under a convention."""

from errmetrics import formulas, terms
from errmetrics.formulas import Value
from errmetrics.r.pairs import ConventionalPairs, paired

mae = paired(formulas.mae)
mdae = paired(formulas.mdae)
sse = paired(formulas.sse)
mse = paired(formulas.mse)
rmse = paired(formulas.rmse)
msle = paired(formulas.msle)
rmsle = paired(formulas.rmsle)
bias = paired(formulas.bias)
percent_bias = paired(formulas.percent_bias)
pbias = paired(formulas.pbias)
mape = paired(formulas.mape)
smape = paired(formulas.smape)
wape = paired(formulas.wape)
rae = paired(formulas.rae)
rse = paired(formulas.rse)
rrse = paired(formulas.rrse)
nse = paired(formulas.nse)
nmae = paired(lambda pairs: formulas.nmae(pairs, pairs.rules.normaliser))
nrmse = paired(lambda pairs: formulas.nrmse(pairs, pairs.rules.normaliser))

ae = paired(lambda pairs: pairs.terms(terms.ABSOLUTE))
se = paired(lambda pairs: pairs.terms(terms.SQUARED))
ape = paired(lambda pairs: pairs.terms(terms.ABSOLUTE_RELATIVE))
sle = paired(lambda pairs: pairs.terms(terms.SQUARED_LOG))


def whole_season(season: float) -> int:
    if season < 0 or season % 1:
        raise ValueError(f"the season must be a whole number of steps, 0 or more; got {season}")
    return int(season)


@paired
def mase(pairs: ConventionalPairs, season: float = 1) -> Value:
    return formulas.mase(pairs, whole_season(season))


@paired
def rmsse(pairs: ConventionalPairs, season: float) -> Value:
    return formulas.rmsse(pairs, whole_season(season))
