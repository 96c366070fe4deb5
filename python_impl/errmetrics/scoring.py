"""Score a data frame by group."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from errmetrics import formulas
from errmetrics.evaluation import (
    KGE_METHODS,
    NORMALISERS,
    SIGNS,
    Missing,
    read_pairs,
    require_choice,
    require_normaliser,
    require_quantile,
    require_season,
    warn,
)
from errmetrics.inputs import floats

if TYPE_CHECKING:
    import pandas as pd

_PLAIN = (
    *("mae", "mdae", "mse", "rmse", "msle", "rmsle", "bias", "pbias", "pinball", "mape", "smape", "wape"),
    *("nse", "r2", "r2_correlation", "kge", "mase", "rmsse", "nmae", "nrmse"),
)
# Each name that `score` takes, with its function's name and options.
METRICS: dict[str, tuple[str, dict[str, str]]] = {
    **{name: (name, {}) for name in _PLAIN},
    **{f"{name}_{by}": (name, {"by": by}) for name, choices in NORMALISERS.items() for by in choices},
    **{f"kge_{method}": ("kge", {"method": method}) for method in KGE_METHODS},
    **{f"pbias_{sign}": ("pbias", {"sign": sign}) for sign in SIGNS},
}


def score(
    frame: "pd.DataFrame",
    *,
    actual: Hashable,
    predicted: Hashable | Sequence[Hashable],
    by: Hashable | Sequence[Hashable] | None = None,
    metrics: str | Sequence[str] = ("mae", "rmse", "mape", "bias"),
    missing: Missing = "propagate",
    weights: Hashable | None = None,
    season: int = 1,
    quantile: float = 0.5,
) -> "pd.DataFrame":
    """Return one row for each group and prediction column, and one column for each metric.

    The result's first columns are the `by` keys, sorted, then "predicted", the prediction column's name.
    Missing keys form a group of their own. `metrics` are the names of the functions in `errmetrics`, with
    a normaliser, method or sign after an underscore ("nmae_range", "kge_2012"); percentage errors are
    fractions. "mase" and "rmsse" take each group's rows in the frame's order, and `quantile` is for
    "pinball". A group whose metric is undefined gets inf or nan, with a warning.

    >>> import pandas as pd
    >>> frame = pd.DataFrame({"site": ["a", "a", "b"], "y": [10, 20, 4], "model": [12, 15, 5]})
    >>> score(frame, actual="y", predicted="model", by="site", metrics=["mae", "mape"])
      site predicted  mae   mape
    0    a     model  3.5  0.225
    1    b     model  1.0  0.250
    """
    import pandas as pd

    from errmetrics.groups import GroupPairs
    from errmetrics.keys import group

    if not isinstance(frame, pd.DataFrame):
        kind = f"{type(frame).__module__.partition('.')[0]}.{type(frame).__name__}"
        raise ValueError(f"frame must be a pandas DataFrame, as from .to_pandas(); got a {kind}")
    models, keys = _listed(predicted), _listed(by)
    chosen = {name: _formula(name, weights is not None, season, quantile) for name in _listed(metrics)}
    if not models or not chosen:
        raise ValueError("name at least one prediction column and one metric")
    _require_columns(frame, [actual, *models, *keys, *_listed(weights)])
    if clashes := {"predicted", *chosen}.intersection(keys):
        raise ValueError(f"the result has its own column {clashes.pop()!r}; rename that `by` column")
    observed, weighting = frame[actual], None if weights is None else frame[weights]
    checked = [
        read_pairs(observed, frame[model], missing, weighting, (repr(actual), repr(model)))
        for model in models
    ]
    try:
        grouping, labels = group([frame[key] for key in keys], len(observed))
    except (TypeError, NotImplementedError) as error:
        raise ValueError(f"the values of {keys} cannot be sorted into groups: {error}") from None
    scores = {name: np.empty((grouping.size, len(models))) for name in chosen}
    for place, (model, read) in enumerate(zip(models, checked, strict=True)):
        row_weights = None if read.weights is None else floats(read.weights)
        pairs = GroupPairs(floats(read.actual), floats(read.predicted), row_weights, read.drop, grouping, [])
        for name, formula in chosen.items():
            scores[name][:, place] = pairs.apply(formula)
            warn(f"{name} of {model!r}, in some group", pairs.notes, stacklevel=2)
            pairs.notes.clear()
    table = {key: label.repeat(len(models)) for key, label in zip(keys, labels, strict=True)}
    model_of_row = np.arange(grouping.size * len(models)) % len(models)
    table["predicted"] = pd.Index(models, tupleize_cols=False).array.take(model_of_row)
    table.update((name, values.ravel()) for name, values in scores.items())
    return _as_frame(table, frame.columns)


def _as_frame(table: dict[Hashable, Any], given: "pd.Index[Any]") -> "pd.DataFrame":
    """Make a frame whose column labels have as many levels as the `given` ones."""
    import pandas as pd

    result = pd.DataFrame(table, copy=False)
    if given.nlevels > 1 and isinstance(next(iter(table)), tuple):
        padding = ("",) * (given.nlevels - 1)
        labels = [name if isinstance(name, tuple) else (name, *padding) for name in table]
        result.columns = pd.MultiIndex.from_tuples(labels, names=given.names)
    return result


def _listed(names: Any) -> list[Any]:
    if names is None:
        return []
    if isinstance(names, str) or not isinstance(names, Iterable) or hasattr(names, "iloc"):
        return [names]
    return list(dict.fromkeys(names))


def _formula(name: str, weighted: bool, season: int, quantile: float) -> Callable[..., formulas.Value]:
    require_choice("each metric", name, tuple(METRICS))
    metric, options = METRICS[name]
    formula: Callable[..., formulas.Value] = formulas.nse if metric == "r2" else getattr(formulas, metric)
    if metric == "mdae" and weighted:
        raise ValueError("weights have no single meaning for mdae")
    if "by" in options:
        require_normaliser(metric, options["by"], weighted)
    if metric in ("mase", "rmsse"):
        require_season(season)
        return partial(formula, season=int(season))
    if metric == "pinball":
        require_quantile(quantile)
        return partial(formula, quantile=float(quantile))
    return partial(formula, **options)


def _require_columns(frame: "pd.DataFrame", names: list[Hashable]) -> None:
    columns: list[Hashable] = [*frame.columns.tolist()]
    for name in names:
        if not isinstance(name, Hashable):
            raise ValueError(f"name each column by its label, not with a {type(name).__name__}")
        if columns.count(name) != 1:
            problem = "more than one column" if name in columns else "no column"
            raise ValueError(f"the frame has {problem} {name!r}; its columns are {columns!r:.300}")
