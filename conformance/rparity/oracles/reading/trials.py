"""The values to try for an R function's options."""

from collections.abc import Iterator
from typing import Any

from rparity.core.roles import use_of
from rparity.inputs.candidate import Vector
from rparity.oracles.reading.constants import literal
from rparity.oracles.reading.parameters import Parameters
from rparity.oracles.sites import COMPARISONS
from rparity_reference.code import Node

_USUAL_VALUES: dict[str | None, tuple[float, ...]] = {
    "count": (4, 2, 3, 1, 12),
    "share": (0.25, 0.9, 0.1, 0.5),
    "seed": (11, 123, 2024),
}
_SAMPLE_SIZES = (8, 20, 150, 5)
_ANY_NUMBERS = (2, 3, 0.5, 10)
_MOST_TRIALS = 10


def trials(parameters: Parameters, name: str, port_default: Any) -> list[Any]:
    """Return values for a parameter, other than its default. A required one gets the first."""
    kind = parameters.kind(name)
    if kind == "table":
        return []
    if kind != "scalar":
        return [Vector(kind)]
    default = _default(parameters, name)
    shown = (call[name].plain() for call in parameters.examples if name in call and call[name].scalar)
    like = next((value for value in (default, *shown, port_default) if value is not None), None)
    texts = list(_texts_for(parameters, name))
    is_tested = like is None and parameters.is_used(name, 0, "if")
    values: list[Any]
    if isinstance(like, bool) or is_tested or use_of(name) == "skip-missing":
        values = [True, False]
    elif isinstance(like, str) or (texts and like is None):
        values = texts if set(texts) - {default} else [*_texts_of_helpers(parameters), "other"]
    elif default is None:
        values = [*_usual(parameters, name, like), *_at_limits(parameters, name)]
    else:
        values = [*_around(default, isinstance(port_default, float)), *_at_limits(parameters, name)]
    return [value for value in dict.fromkeys(values) if value != default][:_MOST_TRIALS]


def _default(parameters: Parameters, name: str) -> Any:
    if not (node := parameters.defaults.get(name)):
        return None
    if node.kind == "symbol" and len(node.unit.globals.get(node.word, ())) == 1:
        return node.unit.globals[node.word].plain()
    return literal(node)


def _texts_in(node: Node) -> Iterator[str]:
    return (inner.word for inner in node.walk() if inner.kind == "character")


def _arms(switch: Node) -> Iterator[str]:
    return (arm.label for arm in switch.arguments[1:] if arm.label)


def _texts_for(parameters: Parameters, name: str) -> Iterator[str]:
    """Yield the texts that a parameter is compared with, switched on, or passed on as a choice of."""
    if default := parameters.defaults.get(name):
        yield from _texts_in(default)
        for table in (value for unit in parameters.units for value in unit.globals.values()):
            if default.word in table.names:  # A global such as c(pm25 = 35, no2 = 200).
                yield from table.names
    for use in parameters.uses(name):
        if use.parent and use.is_argument(0, "tolower", "toupper", "match.arg", "["):
            use = use.parent
            yield from _texts_in(use)
        if not (call := use.parent):
            continue
        if use.is_argument(0, "switch"):
            yield from _arms(call)
        elif call.calls("==", "!=", "%in%", "identical", "match", "pmatch"):
            yield from _texts_in(call)
        elif callee := use.unit.callees.get(call.word):
            choices = callee.options.get(use.label)
            if choices and choices.type == "character":
                yield from choices.values


def _texts_of_helpers(parameters: Parameters) -> list[str]:
    """A helper may take the choice under another name."""
    switches = (node for unit in parameters.units[1:] for node in unit.walk() if node.calls("switch"))
    return [label for switch in switches for label in _arms(switch)]


def _at_limits(parameters: Parameters, name: str) -> list[float]:
    """Return each positive number that a parameter is compared with, and the next."""
    tests = (use.parent for use in parameters.uses(name) if use.parent and use.parent.calls(*COMPARISONS))
    limits = [literal(item) for test in tests for item in test.arguments if item.is_number]
    return [limit + step for limit in limits for step in (0, 1) if limit + step > 0]


def _usual(parameters: Parameters, name: str, like: Any) -> tuple[float, ...]:
    if name == "n" and "seed" in parameters.names:
        return _SAMPLE_SIZES
    if isinstance(like, float) and 0 < like < 1:
        return _USUAL_VALUES["share"]
    return _USUAL_VALUES.get(use_of(name), _USUAL_VALUES["count"] if isinstance(like, int) else _ANY_NUMBERS)


def _around(default: float, is_real: bool) -> list[float]:
    """Return numbers near a default. A whole one may be a count, unless the port has it as a float."""
    if isinstance(default, int):
        below = [default - 1] if default > 1 else []
        fractions = [default + 0.5, 0.25] if is_real else []
        return [default + 1, *below, 2 * default + 2, *fractions]
    if 0 < default < 1:
        return [float(f"{value:.3g}") for value in (default * 0.4, (1 + default) / 2, default * 0.9)]
    return [float(f"{default * factor:.3g}") for factor in (0.6, 2, 1.1)]
