"""The errmetrics calls that reproduce a reference. They are shown as text, and that very text is executed."""

from collections.abc import Iterable
from functools import partial

import errmetrics
import errmetrics.r
from errmetrics.r._ie2misc import SQUARE_MISPLACED
from errmetrics.r.convention import Convention
from rparity.catalogue.libraries.hydrogof import ROUNDED
from rparity.catalogue.metrics import METRICS, textbook_name
from rparity.catalogue.prediction import as_python, call_each, with_allowance
from rparity.catalogue.reference import Reference
from rparity.core.case import Case
from rparity_fixtures import Outcome

_MISSING = {"drop": "drop", "refuse": "raise", "refuse-anyway": "raise"}


def textbook_call(metric: str, rules: Convention) -> str | None:
    """Return the textbook call that agrees with a convention on ordinary input, if there is one."""
    if not METRICS[metric].latex or rules.has(SQUARE_MISPLACED):
        return None
    arguments = ["predicted", "actual"] if rules.swapped else ["actual", "predicted"]
    if metric in ("nmae", "nrmse"):
        arguments.append(f'by="{rules.normaliser}"')
    if METRICS[metric].argument:
        arguments.append(METRICS[metric].argument)
    if rules.percent:
        arguments.append("percent=True")
    if rules.missing in _MISSING:
        arguments.append(f'missing="{_MISSING[rules.missing]}"')
    call = f"errmetrics.{textbook_name(metric)}({', '.join(arguments)})"
    if rules.negated:
        call = f"-{call}"
    if rules.has(ROUNDED):
        call = f"errmetrics.r.base.round({call}, 1)"
    return f"{call} / 2" if rules.halved else call


def exact_call(reference: Reference) -> str | None:
    """Return the call that agrees with the reference on every input, if there is one."""
    if reference.mirror is None:
        return reference.exact_call or None
    module = reference.label.lower().replace("@", "_").replace(".", "_") if reference.package else "base"
    inputs = [role for role in reference.parameters.values() if role != "weights"]
    return f"errmetrics.r.{module}.{reference.mirror.__name__}({', '.join(inputs)})"


def execute(call: str, reference: Reference, cases: Iterable[Case]) -> list[Outcome]:
    code = compile(call, "<recipe>", "eval")

    def run(case: Case) -> object:
        inputs = {
            role: as_python(case.arguments[name])
            for name, role in reference.parameters.items()
            if name in case.arguments
        }
        return eval(code, {"errmetrics": errmetrics}, inputs)

    cases = list(cases)
    return list(map(partial(with_allowance, reference), cases, call_each(run, cases)))
