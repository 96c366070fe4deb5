"""The forms that input takes only in Python. Each holds the same numbers as a plain fixture."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from rparity.core.result import Cause
from rparity.core.to_python import Container


def _column(values: Any) -> Any:
    return values.reshape(-1, 1)


def _series(dtype: str = "float64", first_label: int = 0, counting: bool = True) -> Callable[[Any], Any]:
    def convert(values: Any) -> Any:
        import pandas as pd

        count = len(values)
        index = range(first_label, first_label + count) if counting else [first_label] * count
        return pd.Series(values, index=index).astype(pd.api.types.pandas_dtype(dtype))

    return convert


def _cast(dtype: str) -> Callable[[Any], Any]:
    return lambda values: values.astype(dtype)


class Form(NamedTuple):
    """How to convert both vectors, or each in turn. `cause` needs the form `control` to go right."""

    convert: tuple[Callable[[Any], Any], ...]
    cause: Cause
    control: str = ""
    fixture: str = "whole-bytes"
    suits: tuple[Container, ...] = ("arrays",)  # It is tried on ports that are written for these.
    has_index: bool = False  # Whether its cause may in truth be alignment by index.


_TO_FLOATS = "Start with np.asarray(x, dtype=float) on each argument."
_TO_VECTORS = "Start with np.asarray(x, dtype=float).ravel() on each argument."
_BROADCAST = Cause(
    "column-broadcast",
    "Given an (n, 1) column and a flat vector, the port answers otherwise than on two flat vectors, "
    "as when NumPy broadcasts them into n × n pairs.",
    _TO_VECTORS,
)
_SKIPS = Cause(
    "series-skip-missing",
    "Given Series, the port treats a missing value otherwise than in arrays, as when pandas skips it.",
    _TO_FLOATS,
)
INDEX_ALIGNED = Cause(
    "index-aligned", "The port pairs the values of Series by their index, not by position.", _TO_FLOATS
)
SAME_LABELS = "same-labels"  # A form that serves diagnosis alone.


def _misread(id_: str, what: str, fix: str = _TO_FLOATS) -> Cause:
    return Cause(id_, f"Given {what}, the port returns another number than for a float64 array.", fix)


FORMS = {
    "columns": Form((_column,), _misread("columns-misread", "(n, 1) columns", _TO_VECTORS)),
    "actual-column": Form((_column, np.asarray), _BROADCAST, "columns"),
    "predicted-column": Form((np.asarray, _column), _BROADCAST, "columns"),
    "series": Form((_series(),), _misread("series-misread", "pandas Series"), has_index=True),
    SAME_LABELS: Form((_series(counting=False),), INDEX_ALIGNED, suits=()),
    "shifted-series": Form(
        (_series(first_label=1), _series()),
        INDEX_ALIGNED,
        "series",
        suits=("arrays", "series"),
    ),
    "series-with-gap": Form(
        (_series(),),
        _SKIPS,
        "series",
        "whole-bytes-gap",
    ),
    "int64": Form((_cast("int64"),), _misread("integers-misread", "integers")),
    "uint8": Form(
        (_cast("uint8"),),
        Cause(
            "unsigned-wrap",
            "Given uint8, the port answers otherwise than on int64, as when its arithmetic wraps round.",
            _TO_FLOATS,
        ),
        "int64",
    ),
    "float32": Form(
        (_cast("float32"),),
        Cause(
            "float32-kept",
            "Given float32, the port keeps only about 7 digits of its own answer on float64.",
            _TO_FLOATS,
        ),
    ),
    "nullable-int": Form(
        (_series("Int64"),), _misread("nullable-misread", "nullable dtypes"), has_index=True
    ),
    "nullable-with-gap": Form(
        (_series("Float64"),),
        _SKIPS,
        "series",
        "whole-bytes-gap",
    ),
}
