"""`rparity compare`: what each implementation gives on a user's data, and which gives a published figure."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

from errmetrics.evaluation import NORMALISERS
from errmetrics.r.convention import TEXTBOOK, Convention
from rparity.catalogue import REFERENCES
from rparity.catalogue.cases import make_cases
from rparity.catalogue.definitions import DEFINITIONS
from rparity.catalogue.metrics import ALIASES, METRICS, TEXTBOOK_METRICS
from rparity.catalogue.prediction import convention_for, predict
from rparity.catalogue.recipes import execute, textbook_call
from rparity.catalogue.reference import Reference
from rparity.commands.atlas.reasons import reasons
from rparity.core import notation
from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.progress import tracked
from rparity.core.traits import incomplete
from rparity.diagnosis.output import finite
from rparity.reports.document import Block, Facts, Heading, Inline, Paragraph, Table
from rparity_fixtures import Arguments, Fixture, Outcome
from rparity_fixtures.errors import CouldNotCheck, suggestion

_MODELLED = (
    "* From rparity's model of the library, which is tested against it; the library itself was not run."
)


class _Value(NamedTuple):
    name: str
    outcome: Outcome
    case: Case
    reference: Reference | None = None  # None for errmetrics itself.
    drops_gaps: bool = False


def _metrics(name: str | None, usual: list[str]) -> list[str]:
    known = list(dict.fromkeys(item.metric for item in REFERENCES.values() if item.suite == "pairs"))
    known = [metric for metric in known if metric not in ("ae", "ape", "se", "sle")]
    if name is None:
        return usual or known
    name = ALIASES.get(name.lower(), name)
    if name.lower() not in known:
        raise CouldNotCheck(
            f"There is no metric {name!r}.{suggestion(name, known)} The metrics are: {', '.join(known)}."
        )
    return [name.lower()]


def _values(inputs: Arguments, metric: str) -> Iterator[_Value]:
    """Yield the textbook's value and each implementation's. Options are tried only if values are missing."""
    fixture, has_gaps = Fixture("data", inputs), bool(incomplete([*inputs.values()]).any())
    references = [item for item in REFERENCES.values() if item.metric == metric and item.label != "masked"]
    [case] = make_cases([fixture], references[0].parameters, {})
    for by, missing in product(NORMALISERS.get(metric, ["mean"]), ("propagate", "drop")[: 1 + has_gaps]):
        choices: dict[str, Any] = {"normaliser": by, "missing": missing}
        if call := textbook_call(metric, TEXTBOOK._replace(**choices)):
            name = call.replace("actual, predicted, ", "").replace("(actual, predicted)", "")
            yield _Value(name, execute(call, references[0], [case])[0], case, drops_gaps=missing == "drop")
    known: dict[Convention, Outcome] = {}
    for reference in references:
        for options in (
            {},
            *(variant for variant in reference.variants if has_gaps and variant.keys() <= {"na.rm", "na_rm"}),
        ):
            [case] = make_cases([fixture], reference.parameters, options)
            rules = convention_for(reference, case)
            known[rules] = known.get(rules) or predict(reference, case)
            said = "".join(f"({key}={notation.option_text(value)})" for key, value in options.items())
            yield _Value(f"{reference.name}{said}*", known[rules], case, reference)


def _why(group: list[_Value]) -> str:
    if group[0].reference is None:
        dropped = ", with incomplete pairs dropped" if group[0].drops_gaps else ""
        return f"it is what the textbook gives{dropped}"
    choices = [
        choice
        for value in group
        if value.reference
        for choice in reasons(value.reference, [value.case], [value.outcome])
    ]
    return "; ".join(f"{choice.id}: {choice.does}" for choice in dict.fromkeys(choices)) or "its own formula"


def _shown(outcome: Outcome) -> str:
    return (
        "NA or NaN"
        if any(value != value for value in outcome.values)
        else notation.outcome(outcome, 8, message=False)
    )


def _describe(inputs: Arguments) -> str:
    count = int(incomplete([*inputs.values()]).sum())
    return f"{notation.counted(len(inputs['actual']), 'pair')}, {count:,} with a missing value"


def compare(inputs: Arguments, metric: str | None = None) -> list[Block]:
    blocks: list[Block] = [Heading(f"Each implementation on {_describe(inputs)}", 1)]
    for key in tracked(_metrics(metric, TEXTBOOK_METRICS), "Comparing"):
        groups: list[list[_Value]] = []
        for value in _values(inputs, key):
            same = (group for group in groups if agree(group[0].outcome, value.outcome))
            if (group := next(same, None)) is None:
                groups.append(group := [])
            group.append(value)
        facts: list[tuple[str, Inline]] = []
        for group in groups:
            facts.append((_shown(group[0].outcome), ", ".join(value.name for value in group)))
            facts.append(("", f"Why: {_why(group)}."))
        blocks += [Heading(f"{METRICS[key].title} ({key})"), Facts(facts)]
    return [*blocks, Heading("Sources"), Paragraph(_MODELLED)]


def _readings(inputs: Arguments, metric: str, is_percent: bool) -> Iterator[tuple[str, float, str]]:
    """Yield each implementation's name, a number that it might be quoted as, and how; the plainest first."""
    swapped = {"actual": inputs["predicted"], "predicted": inputs["actual"]}
    for given in (inputs, swapped):
        for value in _values(given, metric):
            may_be_scaled = is_percent or (value.reference is None and metric.endswith("ape"))
            for number, scale in product(finite(value.outcome), (1, 100) if may_be_scaled else (1,)):
                how = ["arguments swapped"] * (given is swapped) + ["times 100"] * (scale == 100)
                yield value.name, scale * number, ", ".join(how) or "as it is"


def _defined(inputs: Arguments, metric: str, fits: Callable[[float], bool]) -> Iterator[list[Inline]]:
    """Yield a row for each known definition that fits, such as MASE with another season."""
    for definition in DEFINITIONS:
        if definition.metric == metric:
            number = definition.function(inputs["actual"].values, inputs["predicted"].values)
            if fits(number):
                yield [definition.phrase, metric, notation.number(number, 10), "as it is"]


def find(inputs: Arguments, figure: str, metric: str | None = None) -> tuple[list[Block], bool]:
    """Return the definitions that round to `figure`, either way round, and whether there are any."""
    digits = figure.strip().removesuffix("%").strip().replace("−", "-")
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", digits):
        raise CouldNotCheck(
            f"--find takes a number such as 222.1, with a point as its decimal mark, not {figure!r}."
        )
    target, half_step = float(digits), 0.5 * 10.0 ** int(Decimal(digits).as_tuple().exponent)

    def fits(number: float) -> bool:
        return abs(number - target) <= half_step + 1e-12 * abs(target)

    rows: list[list[Inline]] = []
    for key in tracked(_metrics(metric, []), "Searching"):
        found: dict[str, list[Inline]] = {}
        for name, number, how in _readings(inputs, key, figure.strip().endswith("%")):
            if fits(number):
                found.setdefault(name, [name, key, notation.number(number, 10), how])
        rows += found.values() or _defined(inputs, key, fits)
    if not rows:
        return [Heading(f"No known definition gives {figure} on {_describe(inputs)}", 1)], False
    rows.sort(key=lambda row: row[-1] != "as it is")
    title = Heading(f"What gives {figure} on {_describe(inputs)}", 1)
    return [title, Table(["Implementation", "Metric", "Value", "How"], rows), Paragraph(_MODELLED)], True
