"""The named parts of a result, each of which can be diagnosed on its own."""

from collections import Counter
from collections.abc import Sequence

from rparity.core.comparison import arranged_like
from rparity.core.result import Cause
from rparity.diagnosis.bounds import read_bound
from rparity.diagnosis.hypothesis import Observation
from rparity.diagnosis.predictors import part, part_names
from rparity_fixtures import Outcome

_MOST_NAMES = 50


def usual_names(observations: Sequence[Observation]) -> tuple[str, ...]:
    """Return the names of a result's parts, unless they come from the data, as the names of groups do."""
    names = Counter(part_names(seen.expected) for seen in observations if seen.expected.has_value)
    [(commonest, count)] = names.most_common(1) or [((), 0)]
    return commonest if count >= 0.9 * names.total() and 1 < len(commonest) <= _MOST_NAMES else ()


def part_of(seen: Observation, name: str) -> Observation:
    got, labels = arranged_like(seen.expected, seen.got), seen.expected.value.attributes
    if got.error is None and len(got.value) == len(seen.expected.value):
        got = got.holding(got.value.having({key: labels.get(key) for key in ("names", "dim", "dimnames")}))
    expected = Outcome(part(seen.expected, name).value, seen.expected.error, random=seen.expected.random)
    return Observation(seen.case, expected, part(got, name))


def of_part(cause: Cause, name: str) -> Cause:
    """A part's cause has the name after a colon. A bound is for the result as a whole."""
    if cause.bound is not None:
        return cause
    alone = f"For {name}: {cause.alone}" if cause.alone else ""
    return cause._replace(id=f"{cause.id}:{name}", sentence=f"For {name}: {cause.sentence}", alone=alone)


def accepted_for(accepted: frozenset[str], name: str) -> frozenset[str]:
    """Return the acceptances as the diagnosis of one part knows them."""
    own = (id_.removesuffix(f":{name}") for id_ in accepted if id_.endswith(f":{name}"))
    return frozenset([*own, *(id_ for id_ in accepted if read_bound(id_))])
