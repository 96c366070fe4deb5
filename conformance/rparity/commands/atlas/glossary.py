"""The meaning of each symbol, normaliser and made-up package name, for every page that uses it."""

from collections.abc import Iterable

from errmetrics.evaluation import NORMALISERS
from rparity.catalogue.metrics import ALIASES, METRICS
from rparity.catalogue.reference import Options, Reference
from rparity.core.notation import option_text
from rparity.reports.document import Block, Fact, Facts, Heading, Inline, Items, Mono

_PAIR_SYMBOLS = "yᵢ is the actual value and ŷᵢ the predicted one, in pair i of n."
_MORE_SYMBOLS = {
    "nse": "ȳ is the mean of the actuals.",
    **dict.fromkeys(("r2_correlation", "kge", "kge_2012"), "A bar marks a mean: ȳ is that of the actuals."),
}
# Each normaliser: how it is written, and what that means.
_NORMALISERS = {
    "mean": ("|mean(actual)|", "the size of the mean"),
    "range": ("max(actual) − min(actual)", "the range"),
    "iqr": ("IQR(actual)", "the upper quartile less the lower, by R's default quantiles (type 7)"),
    "sd": ("sd(actual)", "the standard deviation, with n − 1 as its divisor"),
}
_SIGNED_MEAN = "mean(actual), with its sign"
_SEASON = (
    "The season, m, is how many steps back the naive forecast looks: 1 by default, or 12 for monthly data "
    "with a yearly cycle. t counts the time steps."
)
_LOGARITHM = "log, or ln, is the natural logarithm."
_VALUES = "x is the vector of values, and n their number."
_CLASSES = "A positive is a case labelled 1, and a true positive is one that is also predicted to be."
_SHARES = (
    "precision is the share of predicted positives that are right, and recall is the share of actual "
    "positives that are found."
)
_RANKING = (
    "k is how many of the ranked predictions count, and a hit is a prediction that is among the actuals."
)
_KAPPA = "kappa is 1 for perfect agreement between two raters, and 0 for agreement by chance."

# What each metric's formulas use, beyond the two vectors.
_TERMS = {
    "nmae": "MAE is mean(|actual − predicted|).",
    "nrmse": "RMSE is √mean((actual − predicted)²).",
    "mase": f"MAE is mean(|actual − predicted|). {_SEASON}",
    "rmsse": f"MSE is mean((actual − predicted)²). {_SEASON}",
    "pinball": "q is the quantile that is forecast, 0.5 by default.",
    "kge": "r is Pearson's correlation of actual and predicted, and sd the standard deviation.",
    "kge_2012": "r is Pearson's correlation of actual and predicted, and cv is standard deviation over mean.",
    **dict.fromkeys(("r2_correlation", "correlation"), "cor is Pearson's correlation."),
    "nse": "SSE is the first of the two sums, and SST the second.",
    "rrse": f"rse is {METRICS['rse'].formula}.",
    "sim": "The range of actual is max(actual) − min(actual).",
    "fsd": "sd is the standard deviation, with n − 1 as its divisor.",
    "fbeta_score": f"β is how many times as much recall counts as precision, 1 by default; {_SHARES}",
    "f1": _SHARES,
    "auc": "P is the share of all pairs of a positive (labelled 1) and a negative (labelled 0).",
    "apk": _RANKING,
    "mapk": f"apk is the average precision at k of one query. {_RANKING}",
    "IQR": "x is the vector of values, and quantile(x, p) is the value that a share p of them lie below.",
    "stream": "seed is the whole number that starts R's random stream.",
    "ScoreQuadraticWeightedKappa": "The expected disagreement is that of raters who rate independently.",
    "MeanQuadraticWeightedKappa": _KAPPA,
    **dict.fromkeys(("msle", "rmsle", "sle", "ll", "logLoss"), _LOGARITHM),
    **dict.fromkeys(("madstat", "sum", "mean", "sd"), _VALUES),
    **dict.fromkeys(("precision", "recall"), _CLASSES),
}

MODELLED = (
    "* From rparity's model of the library, which is tested against it; the library itself was not run."
)

# Names that people give to more than one metric.
_AMBIGUOUS = {
    **dict.fromkeys(("r2", "r²", "rsq"), ("nse", "r2_correlation")),
    "kge": ("kge", "kge_2012"),
    "pbias": ("pbias", "percent_bias"),
}

_PREFIXES = {
    "formula": " is not a package: it marks a formula that is written out in base R.",
    "seeded": " is not a package: it marks R's random draws after set.seed(seed).",
    "masked": " is not a package: it marks what a bare name calls when ie2misc is attached after Metrics.",
}


def metrics_called(name: str) -> list[str]:
    """Return the keys that a name may stand for. They need not be those of any metric."""
    name = name.lower()
    return list(_AMBIGUOUS.get(name, [ALIASES.get(name, name)]))


def namesakes(metric: str) -> list[str]:
    """Return the other metrics that go by one of its names."""
    return [
        *dict.fromkeys(key for keys in _AMBIGUOUS.values() if metric in keys for key in keys if key != metric)
    ]


def with_options(reference: Reference, options: Options) -> str:
    settings = ", ".join(f"{name}={option_text(value)}" for name, value in options.items())
    return f"{reference.name} with {settings}" if options else reference.name


def normaliser_of(reference: Reference) -> str:
    rules = reference.model.convention
    written, _ = _NORMALISERS[rules.normaliser]
    return _SIGNED_MEAN if rules.normaliser == "mean" and rules.signed else written


def terms(metric: str) -> str:
    """Define what the metric's formula uses beyond actual and predicted."""
    sentences = [_TERMS[metric]] if metric in _TERMS else []
    if metric in NORMALISERS:
        choices = "; or ".join(", ".join(_NORMALISERS[by]) for by in NORMALISERS[metric])
        sentences.append(f"The normaliser is {choices}.")
    return " ".join(sentences)


def defined_formula(metric: str) -> str:
    """Write the formula on one line, and its terms on the next."""
    return f"{METRICS[metric].formula}\n{terms(metric)}".strip()


def formula_facts(metric: str) -> list[Fact]:
    facts: list[Fact] = [("Formula", METRICS[metric].formula)]
    if where := terms(metric):
        facts.append(("Where", where))
    return facts


def symbols(metric: str) -> Facts:
    """Define everything in the metric's typeset formula."""
    return Facts(
        [("Where", " ".join(filter(None, [_PAIR_SYMBOLS, _MORE_SYMBOLS.get(metric), terms(metric)])))]
    )


def prefixes(references: Iterable[Reference]) -> list[Inline]:
    """Explain the names among these that begin with something other than a package."""
    labels = {reference.label for reference in references}
    return [[Mono(f"{label}::"), meaning] for label, meaning in _PREFIXES.items() if label in labels]


def about_names(references: Iterable[Reference], level: int = 2) -> list[Block]:
    explained = prefixes(references)
    return [Heading("About the names", level), Items(explained)] if explained else []
