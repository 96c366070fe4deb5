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
mape = paired(formulas.mape)
smape = paired(formulas.smape)
wape = paired(formulas.wape)
rae = paired(formulas.rae)
rse = paired(formulas.rse)
rrse = paired(formulas.rrse)
nmae = paired(lambda pairs: formulas.nmae(pairs, pairs.rules.normaliser))
nrmse = paired(lambda pairs: formulas.nrmse(pairs, pairs.rules.normaliser))

ae = paired(lambda pairs: pairs.terms(terms.ABSOLUTE))
se = paired(lambda pairs: pairs.terms(terms.SQUARED))
ape = paired(lambda pairs: pairs.terms(terms.ABSOLUTE_RELATIVE))
sle = paired(lambda pairs: pairs.terms(terms.SQUARED_LOG))


@paired
def nse(pairs: ConventionalPairs) -> Value:
    if not pairs.rules.square_misplaced:
        return formulas.nse(pairs)
    baseline = pairs.against_mean()
    baseline.predicted = baseline.predicted**2
    return 1 - formulas.sse(pairs) / baseline.total(terms.ERROR)


@paired
def mase(pairs: ConventionalPairs, step_size: float = 1) -> Value:
    if step_size < 0 or step_size % 1:
        raise ValueError(f"step_size must be a whole number, 0 or more; got {step_size}")
    season = int(step_size)
    if pairs.rules.order != "totals":
        return formulas.mase(pairs, season)
    count = len(pairs.own[0])
    if count == season > 0 and pairs.given[0].is_whole:  # R then takes the first value from the last.
        pairs.call.overflowed(pairs.own[0][-1] - pairs.own[0][0])
    naive_total = pairs.against_lag(season).total(terms.ABSOLUTE)
    return pairs.divide(pairs.total(terms.ABSOLUTE), count * naive_total / (count - season), "naive error")
