"""Why a port answers otherwise on a Python-only form than on the same numbers in plain arrays."""

from dataclasses import replace

from rparity.core.case import Case
from rparity.core.comparison import agree
from rparity.core.result import Cause
from rparity.core.tolerance import FLOAT32_RELATIVE
from rparity.diagnosis.hypothesis import Ask, Observation
from rparity.inputs.probes import complete_pairs
from rparity.ports.forms import FORMS, INDEX_ALIGNED, SAME_LABELS
from rparity_fixtures import Outcome


def _changes_answer(case: Case, form: str, ask: Ask) -> bool | None:
    """Return None if the port refuses the form."""
    plain, formed = ask([replace(case, form=""), replace(case, form=form)])
    return None if formed.error is not None else not agree(plain, formed)


def form_cause(seen: Observation, plain: Outcome, ask: Ask, accepted: frozenset[str]) -> Cause | None:
    """Blame the simplest form that changes the port's answer from `plain`. None if no sentence fits."""
    case, form = seen.case, FORMS[seen.case.form]
    if case.form == "float32" and not agree(plain, seen.got, FLOAT32_RELATIVE):
        return None
    if form.control and _changes_answer(complete_pairs(case), form.control, ask):
        case, form = complete_pairs(case), FORMS[form.control]
    # Where all labels are equal, pandas has nothing to align by, and pairs values by position.
    if form.has_index and form.cause.id not in accepted and _changes_answer(case, SAME_LABELS, ask) is False:
        return INDEX_ALIGNED
    return form.cause
