"""Near misses in which an option is ignored or set otherwise, in the function or in a call it makes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rparity.core.notation import option_text
from rparity.inputs.candidate import Vector
from rparity.oracles.changes import Change
from rparity.oracles.reading import literal
from rparity_reference.code import Node

_QUIET_OPTIONS = frozenset(
    "na.rm drop simplify USE.NAMES use.names names stringsAsFactors check.names check.rows fix.empty.names "
    "plot verbose quiet warn ties.method useNA call. several.ok".split()
)


def from_own_options(nodes: Sequence[Node], trials: Mapping[str, Sequence[Any]]) -> Iterator[Change]:
    units = dict.fromkeys(node.unit for node in nodes)
    unit = next((unit for unit in units if unit.name.endswith(".default")), next(iter(units)))
    for name, values in trials.items():
        if (default := unit.defaults.get(name)) is None or default.kind == "absent":
            continue
        edit = unit.body.edit("template", "{ .name <- .default; .node }", name)
        yield Change("option-ignored", default, (edit,), f"ignores {name}", f"Use {name} as R does.")
        for value in (value for value in values if not isinstance(value, Vector)):
            said = f'"{value}"' if isinstance(value, str) else option_text(value)
            fix = f"Give {name} R's default, {default.code}."
            lead = "if (missing(.name)) .name <- .value[[2]]"
            codes = {"default": lead}
            if isinstance(value, bool | str):
                codes["always"] = ".name <- .value[[2]]"
            for kind, code in codes.items():
                edit = unit.body.edit("template", f"{{ {code}; .node }}", [name, value])
                how = "by default" if kind == "default" else "whatever it is given"
                yield Change(
                    f"{kind}-{option_text(value)}",
                    default,
                    (edit,),
                    f"equals R with `{name} = {said}`, {how}",
                    fix,
                    unlikely=True,
                    sought=False,
                )
        uses = [node for node in nodes if node.unit is unit and node.kind == "symbol" and node.word == name]
        for use in uses if len(uses) > 1 and literal(default) is not None else ():
            edit = use.edit("template", ".value", literal(default))
            yield Change(
                "option-fixed",
                use,
                (edit,),
                f"has the default of {name}, {option_text(literal(default))}, written in here",
                f"Use {name}.",
            )


def from_called_options(nodes: Sequence[Node]) -> Iterator[Change]:
    for node in nodes:
        callee = node.unit.callees.get(node.word) if node.kind == "language" else None
        if not callee or (
            callee.package == "base"
            and not node.calls("cut", "findInterval", "sort", "order", "scale", "sample")
        ):
            continue
        given = {item.label: literal(item) for item in node.arguments if item.label}
        for name, default in callee.options.items():
            choices = default.values if default.type == "character" else (True, False)
            for value in choices if name not in _QUIET_OPTIONS and len(default) else ():
                if value != given.get(name, default.plain()):
                    said = f'"{value}"' if isinstance(value, str) else option_text(value)
                    edit = node.edit("argument", name, value)
                    fix = f"Compute it as {node.word} does with the {name} that this call has."
                    yield Change(
                        f"{name}-{option_text(value)}",
                        node,
                        (edit,),
                        f"equals R with `{name} = {said}`",
                        fix,
                        unlikely=True,
                    )
