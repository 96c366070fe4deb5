"""Plots, computed by errmetrics. Lines differ by dash and carry their own labels, so colour is not needed."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import errmetrics
from rparity.core.notation import number
from rparity.core.notation import value as vector
from rparity.reports.document import Figure
from rparity.reports.html import template
from rparity_fixtures import RValue, suite

_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 352, 16, 250
_DASHES = ("none", "9 5", "2 4")


class _Axis:
    """A logarithmic axis of whole powers of ten, drawn from the pixel `start` to the pixel `end`."""

    def __init__(self, values: Any, start: float, end: float) -> None:
        self._low, self._high = math.floor(np.log10(np.min(values))), math.ceil(np.log10(np.max(values)))
        self._start, self._length = start, end - start

    def place(self, values: Any) -> Any:
        share = (np.log10(values) - self._low) / (self._high - self._low)
        return np.round(self._start + share * self._length, 1)

    def ticks(self) -> list[tuple[float, str]]:
        return [(self.place(10.0**power), number(10.0**power)) for power in range(self._low, self._high + 1)]


def _log_log(
    xs: Any, lines: Mapping[str, Sequence[float]], x_label: str, y_label: str, caption: str
) -> Figure:
    """The first of `xs` is on the left, even if they fall."""
    across = _Axis(xs, _LEFT, _RIGHT) if xs[0] < xs[-1] else _Axis(xs, _RIGHT, _LEFT)
    up = _Axis(list(lines.values()), _BOTTOM, _TOP)
    drawn = [
        {
            "label": label,
            "dash": dash,
            "end": up.place(ys[-1]),
            "points": " ".join(f"{x},{y}" for x, y in zip(across.place(xs), up.place(ys), strict=True)),
        }
        for (label, ys), dash in zip(lines.items(), _DASHES, strict=True)
    ]
    floor = -math.inf
    for line in sorted(drawn, key=lambda line: line["end"]):  # Keep the labels apart.
        floor = line["end"] = max(line["end"], floor + 16)
    frame = {"left": _LEFT, "right": _RIGHT, "top": _TOP, "bottom": _BOTTOM}
    labels = {"x_label": x_label, "y_label": y_label, "caption": caption}
    ticks = {"x_ticks": across.ticks(), "y_ticks": up.ticks()}
    return Figure(template("plot.svg").render(lines=drawn, **ticks, **frame, **labels), caption)


def _inputs(fixture_id: str) -> tuple[Any, Any]:
    inputs = next(fixture for fixture in suite("pairs") if fixture.id == fixture_id).inputs
    return inputs["actual"].values, inputs["predicted"].values


def mape_near_zero() -> Figure:
    actual, predicted = _inputs("four-points")
    firsts, error = np.geomspace(10, 0.001, 41), predicted[0] - actual[0]
    lines = {
        label: [metric([first, *actual[1:]], [first + error, *predicted[1:]]) for first in firsts]
        for label, metric in (
            ("MAPE", errmetrics.mape),
            ("sMAPE", errmetrics.smape),
            ("WAPE", errmetrics.wape),
        )
    }
    ends = ", ".join(
        f"{label} goes from {number(ys[0], 3)} to {number(ys[-1], 3)}" for label, ys in lines.items()
    )
    caption = (
        f"The first actual of {vector(RValue.of(actual))} falls from {number(firsts[0])} to "
        f"{number(firsts[-1])} while its error stays {number(error)}: {ends}. Both axes are logarithmic."
    )
    return _log_log(firsts, lines, "The first actual, falling", "Metric, as a fraction", caption)


def nmae_on_skewed_data() -> Figure:
    actual, predicted = _inputs("skewed")
    lasts, error = np.geomspace(10, 1000, 41), predicted[-1] - actual[-1]
    normalisers: Any = ("iqr", "mean", "range")
    lines = {
        f"by {by}": [
            errmetrics.nmae([*actual[:-1], last], [*predicted[:-1], last + error], by=by) for last in lasts
        ]
        for by in normalisers
    }
    ends = ", ".join(f"{label} from {number(ys[0], 3)} to {number(ys[-1], 3)}" for label, ys in lines.items())
    caption = (
        f"The largest actual of {vector(RValue.of(actual))} grows from {number(lasts[0])} to "
        f"{number(lasts[-1])} while every error stays the same. The NMAE goes {ends}. Both axes are "
        "logarithmic."
    )
    return _log_log(lasts, lines, "The largest actual", "NMAE", caption)


PLOTS = {
    "mape": ("MAPE as an actual nears zero", mape_near_zero),
    "nmae": ("The normalisers on skewed data", nmae_on_skewed_data),
}
